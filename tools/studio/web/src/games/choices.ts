import type { Live } from "../shell/live";
import { remembered } from "../shell/settings";
import type { Activity } from "./page";

/** One value for Play and another for Watch, so that a choice on one screen never changes the other. */
export type PerActivity<T> = (activity: Activity) => Live<T>;

export function perActivity<T>(play: Live<T>, watch: Live<T>): PerActivity<T> {
  return (activity) => (activity === "play" ? play : watch);
}

export function rememberedPerActivity(name: string, usual: string): PerActivity<string> {
  return perActivity(remembered(name, usual), remembered(`${name}.watch`, usual));
}
