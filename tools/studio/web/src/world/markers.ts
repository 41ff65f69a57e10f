import type { AgentId } from "../generated/core";
import type { Pixel, Projection } from "./camera";
import { type Content, isFinitePoint } from "./content";
import { discRadius } from "./outlines";

/** Where an agent is on the screen. */
export interface Marker {
  agent: AgentId;
  name: string | null;
  at: Pixel;
  radius: number;
  /** False if the game has drawn a point for it. */
  isDot: boolean;
}

/** One for each agent that has a point or a position. */
export function markers({ layers, dots }: Content, view: Projection): Marker[] {
  const found = new Map<AgentId, Marker>();
  for (const { shapes } of layers)
    for (const { agent, geometry } of shapes) {
      if (agent === null || found.has(agent) || !("point" in geometry) || !isFinitePoint(geometry.point.at)) continue;
      const { at, radius } = geometry.point;
      found.set(agent, { agent, name: null, at: view.at(at), radius: discRadius(radius, view), isDot: false });
    }
  const radius = dots.length > 2000 ? 1.5 : dots.length > 200 ? 3 : 5;
  for (const { agent, name, at } of dots) {
    const drawn = found.get(agent);
    if (drawn) drawn.name = name;
    else found.set(agent, { agent, name, at: view.at(at), radius, isDot: true });
  }
  return [...found.values()];
}
