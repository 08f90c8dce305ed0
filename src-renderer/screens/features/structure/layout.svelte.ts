import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  index,
  randomLcg,
  type SimulationNodeDatum,
} from 'd3';
import type { Analysis } from '../../../../src-main/contract/analysis.ts';
import type { Point } from '../../../marks/plot.ts';
import { session } from '../../../session/session.svelte.ts';
import type { Edge } from './graph.ts';

export type Node = SimulationNodeDatum & Point & { name: string };

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Beyond this many, nodes overlap on the screen anyway, and keeping them apart would double the time of a step. */
const MAX_KEPT_APART = 600;

/** Where the nodes of the network are. There is one, which outlives the view, so that the picture is kept. */
class Layout {
  /** Rises whenever a node moves. */
  frame = $state(0);
  moving = $state(false);
  #frames = 0;
  nodes: Node[] = [];
  #arranged = '';
  #session = '';
  readonly #simulation = forceSimulation<Node>()
    .force('charge', forceManyBody().strength(-40))
    // Screens are wider than tall.
    .force('x', forceX().strength(0.06))
    .force('y', forceY().strength(0.11))
    .alphaMin(0.005)
    .alpha(0)
    .stop()
    .on('tick', () => (this.frame = ++this.#frames))
    .on('end', () => (this.moving = false));

  /** Nodes that are already placed move on from there. New ones start on a spiral, in the order given. */
  arrange(names: string[], order: number[], edges: Edge[], seed: number): void {
    if (this.#session !== session.file.id) this.nodes = [];
    this.#session = session.file.id;
    const key = JSON.stringify([this.#session, names, edges]);
    if (key === this.#arranged) return;
    this.#arranged = key;
    const known = index(this.nodes, ({ name }) => name);
    const fresh = names.some((name) => !known.has(name));
    const places = new Map(order.map((column, place) => [column, place + 1]));
    this.nodes = names.map((name, column) => {
      const place = places.get(column) ?? 0;
      const [radius, angle] = [14 * Math.sqrt(place), place * GOLDEN_ANGLE];
      return known.get(name) ?? { name, x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
    });
    const links = edges.map(({ a, b, correlation }) => ({
      source: a,
      target: b,
      length: 50 - 32 * Math.abs(correlation),
    }));
    this.#simulation
      .force('link', null)
      .force('collide', names.length > MAX_KEPT_APART ? null : forceCollide(9))
      .randomSource(randomLcg(seed))
      .nodes(this.nodes)
      .force(
        'link',
        forceLink<Node, (typeof links)[0]>(links).distance(({ length }) => length),
      );
    this.#stir(fresh ? 1 : 0.4);
    this.frame = ++this.#frames;
  }

  /** Takes up any motion that was left. The function that it returns pauses it, for while nobody looks. */
  play(): () => void {
    if (this.#simulation.alpha() >= this.#simulation.alphaMin()) this.#simulation.restart();
    return () => this.#simulation.stop();
  }

  pin(pins: Analysis['networkPins']): void {
    const byName = new Map(pins.map((pin) => [pin.feature, pin]));
    for (const node of this.nodes) {
      const pin = byName.get(node.name);
      if (pin?.x !== node.fx || pin?.y !== node.fy) this.hold(node, pin);
    }
  }

  /** Holds a node at a place, or lets it go. */
  hold(node: Node, at?: Point): void {
    Object.assign(node, { fx: at?.x, fy: at?.y });
    this.#stir(0.15);
  }

  #stir(heat: number): void {
    this.#simulation.alpha(Math.max(this.#simulation.alpha(), heat)).restart();
    this.moving = true;
  }
}

// eslint-disable-next-line local/stray-state -- It is worked out again for each session.
export const layout = new Layout();

/** Pins are part of the analysis, so that they are saved and can be undone. */
export function setPins(nodes: (Point & { name: string })[], pinned: boolean): Promise<void> {
  const changed = index(nodes, ({ name }) => name);
  const pins = pinned ? nodes.map(({ name, x, y }) => ({ feature: name, x, y })) : [];
  return session.edit(({ networkPins }) => ({
    networkPins: [...networkPins.filter(({ feature }) => !changed.has(feature)), ...pins],
  }));
}
