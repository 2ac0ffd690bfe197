/**
 * The face by which a rider should leave a solid piece whose own contact is a ghost: the one that begins the shortest
 * way out of the whole ground. It is found by a uniform-cost search (Dijkstra's).
 *
 * A probe starts at the contact, and leaves the piece through each of its faces. If it is then in another piece, it goes
 * on through each of that one's faces, until it is in the open. The cost of a route is the length of the move that puts
 * the rider in front of every face on it. So a rider in a wall of blocks leaves by the face that it would leave one big
 * block by, through any number of layers, and one in the block behind an inside corner finds its way round the bend.
 */

import { Vec3 } from '../../math/vec3';
import type { Ground, Piece } from './ground';
import type { SolidPiece } from './solid-piece';
import { CROSSWISE, DEPTH_ERROR, LEAST_FACING, SAME_PATCH, SEAM_WIDTH } from './tolerances';

/** Metres. The probe stops this far beyond a face, where it no longer touches that piece or one that is flush with it. */
const PROBE_STEP = 1.5 * SEAM_WIDTH;

/** Metres added to a route for each bend, and for keeping a covered contact. A step in the ground that is lower than this is ridden over. */
const BEND_COST = DEPTH_ERROR;

/** Two bends lead out from behind the corner of a room. */
const MAX_BENDS = 2;

/** Once the search has this many routes it bends them only out of a piece that they graze. At the second it gives up. */
const MAX_BENDING_ROUTES = 128;
const MAX_ROUTES = 1024;

class Route {
  readonly probe = new Vec3();
  /** The normals of the first face and of the latest. */
  readonly first = new Vec3();
  readonly last = new Vec3();
  /** The rider's move. */
  readonly move = new Vec3();
  bends = 0;
  /** Metres. Infinite once the route has been followed. */
  cost = 0.5;
  /** Whether it begins with the piece's own contact, and not with a face. */
  isOwn = false;
}

const routes: Route[] = [];
let routeCount = 0;
const start = new Route();
const normal = new Vec3();
const lowest = new Vec3();
const vector = new Vec3();

/** Writes the face's normal to `out`. Returns false if the piece's own contact is as good, or no way out is in reach. */
export function findWayOut(ground: Ground, own: SolidPiece, out: Vec3): boolean {
  routeCount = 0;
  start.probe.copy(own.center);
  // The own contact is known to be covered, so its probe stays where it is, and has to get out of what covers it.
  const ownRoute = addRoute(ground, start, own, normal.copy(own.normal));
  ownRoute.probe.copy(start.probe);
  ownRoute.isOwn = true;
  ownRoute.cost += BEND_COST;
  for (let face = 0; own.getExit(face, own.center, normal); face++) addRoute(ground, start, own, normal);

  const { count } = ground;
  while (routeCount < MAX_ROUTES) {
    let route = routes[0];
    for (let i = 1; i < routeCount; i++) if (routes[i].cost < route.cost) route = routes[i];
    if (route.cost === Infinity) break;
    route.cost = Infinity;
    ground.extendTo(route.probe);
    const isBlocked = follow(ground, own, route);
    ground.count = count;
    if (isBlocked) continue;
    out.copy(route.first);
    return !route.isOwn;
  }
  return false;
}

/** Adds the routes that go on through the piece that the probe is in. Returns false if it is in the open. */
function follow(ground: Ground, own: SolidPiece, route: Route): boolean {
  // No route turns back. One that keeps the own contact must stay in its plane, or the probe gets out and the rider not.
  const leastCosine = route.isOwn ? -LEAST_FACING : -CROSSWISE;
  // The own piece is the first, and is tried last.
  for (let i = ground.count - 1; i >= 0; i--) {
    const piece = ground.pieces[i];
    if ((piece === own && route === routes[0]) || !piece.touches(route.probe)) continue;
    if (piece === own && route.isOwn) addRoute(ground, route, own, own.normal);
    for (let face = 0; piece.getExit(face, route.probe, normal); face++) {
      if (normal.dot(route.first) < leastCosine || normal.dot(route.last) < -CROSSWISE) continue;
      const isGrazing = piece.project(normal).extent - route.probe.dot(normal) < PROBE_STEP;
      const mayBend = route.bends < MAX_BENDS && (isGrazing || routeCount < MAX_BENDING_ROUTES);
      if (mayBend || normal.dot(route.last) > SAME_PATCH) addRoute(ground, route, piece, normal);
    }
    return true;
  }
  return false;
}

function addRoute({ rider }: Ground, from: Route, piece: Piece, normal: Vec3): Route {
  routes[routeCount] ??= new Route();
  const route = routes[routeCount++];
  const { extent } = piece.project(normal);
  const depth = extent - rider.support(vector.negate(normal), lowest).dot(normal) + rider.rounding;
  route.move.addScaled(from.move, normal, Math.max(0, depth - from.move.dot(normal)));
  route.probe.addScaled(from.probe, normal, extent + PROBE_STEP - from.probe.dot(normal));
  route.first.copy(from === start ? normal : from.first);
  route.last.copy(normal);
  route.bends = from.bends + (from === start || normal.dot(from.last) > SAME_PATCH ? 0 : 1);
  route.isOwn = from.isOwn;
  route.cost = route.move.length() + BEND_COST * (route.bends + +route.isOwn);
  return route;
}
