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
import type { Edge } from './graph.ts';

export type Node = SimulationNodeDatum & Point & { name: string };

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Where the nodes of the network are. There is one, which outlives the view, so that the picture is kept. */
class Layout {
  /** Rises whenever a node moves. */
  frame = $state(0);
  #frames = 0;
  nodes: Node[] = [];
  #arranged = '';
  readonly #simulation = forceSimulation<Node>()
    .force('charge', forceManyBody().strength(-40))
    .force('collide', forceCollide(9))
    // Screens are wider than tall.
    .force('x', forceX().strength(0.06))
    .force('y', forceY().strength(0.11))
    .alphaMin(0.005)
    .stop()
    .on('tick', () => (this.frame = ++this.#frames));

  /** Nodes that are already placed move on from there. New ones start on a spiral, in the order given. */
  arrange(names: string[], order: number[], edges: Edge[], seed: number): void {
    const key = JSON.stringify([names, edges]);
    if (key === this.#arranged) return;
    this.#arranged = key;
    const known = index(this.nodes, ({ name }) => name);
    const fresh = names.some((name) => !known.has(name));
    this.nodes = names.map((name, column) => {
      const place = order.indexOf(column) + 1;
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
      .randomSource(randomLcg(seed))
      .nodes(this.nodes)
      .force(
        'link',
        forceLink<Node, (typeof links)[0]>(links).distance(({ length }) => length),
      )
      .alpha(fresh ? 1 : Math.max(this.#simulation.alpha(), 0.4))
      .restart();
    this.frame = ++this.#frames;
  }

  pin(pins: Analysis['networkPins']): void {
    for (const node of this.nodes) {
      const pin = pins.find(({ feature }) => feature === node.name);
      if (pin?.x !== node.fx || pin?.y !== node.fy) this.hold(node, pin);
    }
  }

  /** Holds a node at a place, or lets it go. */
  hold(node: Node, at?: Point): void {
    Object.assign(node, { fx: at?.x, fy: at?.y });
    this.#simulation.alpha(Math.max(this.#simulation.alpha(), 0.15)).restart();
  }
}

export const layout = new Layout();
