import { type BallastPackage, buildBlueprint } from '../../examples/scenes/benchmarks/build';
import type { Engine } from './engine';

/** Loads the build of Ballast whose entry point is at `url`. */
export async function load(url: string): Promise<Engine> {
  const ballast: BallastPackage = await import(url);
  return (blueprint) => {
    const { world, readings, bodyOf, readPoses, removeLast, countAsleep } = buildBlueprint(ballast, blueprint);
    return {
      readings,
      countAsleep,
      removeLast,
      massOf: (body) => bodyOf(body).mass,
      velocitiesOf: (body) => [bodyOf(body).getLinearVelocity(), bodyOf(body).getAngularVelocity()],
      frame(seconds) {
        world.step(seconds);
        readPoses();
      },
      profile() {
        world.profiling = true;
        return () => world.stats.phases;
      },
      dispose: () => world.dispose(),
    };
  };
}
