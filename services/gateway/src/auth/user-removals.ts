import { Injectable } from '@nestjs/common';

type Listener = (userId: string) => Promise<void>;

/** Lets other modules delete what they keep for a user. Called on the gateway that removed the user. */
@Injectable()
export class UserRemovals {
  private readonly listeners: Listener[] = [];

  add(listener: Listener): void {
    this.listeners.push(listener);
  }

  async notify(userId: string): Promise<void> {
    await Promise.all(this.listeners.map((listener) => listener(userId)));
  }
}
