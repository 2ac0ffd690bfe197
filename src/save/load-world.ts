import { forgetPerch } from '../dynamics/lifting/lifting';
import { enableLifting } from '../dynamics/lifting/perches';
import { PhysicsError } from '../input/error';
import { readOptions } from '../input/options';
import type { KernelSet } from '../kernel/kernel-set';
import { checkUninterrupted } from '../world/callbacks';
import { World } from '../world/world';
import { readKernels } from '../world/world-options';
import { readCaches } from './caches/caches';
import { DAMAGED, decodeAscii, refuseSave, Section, type Sections, unpackSections } from './container';
import { buildWorld } from './description';
import { readItem } from './json';
import { checkCapsule } from './parts/characters';
import { settleWorld } from './settle';

/** What {@link loadWorld} takes. */
export interface LoadOptions {
  /** As for a new `World`. It need not be what the saved world had. Default WebAssembly SIMD. */
  kernels?: KernelSet;
}

const getSection = (sections: Sections, name: Section) =>
  sections.get(name) ?? refuseSave(`it has no ${name} section.`);

function parse(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeAscii(bytes));
  } catch {
    return refuseSave('its description is not JSON.');
  }
}

/**
 * Makes a new world from what {@link saveWorld} wrote, in this release or an earlier one. Find its objects again with
 * `getById`, and give back their listeners and functions. A file that is damaged, or too new, throws a `PhysicsError`.
 */
export function loadWorld(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): World {
  checkUninterrupted('No world can be loaded');
  const { kernels } = readOptions(options, 'loadWorld', { kernels: readKernels });
  const sections = unpackSections(bytes);
  const [description, arrays] = [Section.Description, Section.Arrays].map((name) => getSection(sections, name));
  const parsed = parse(description);
  enableLifting();
  const world = new World({ kernels });
  try {
    const document = readItem(parsed, 'The description');
    const loader = buildWorld(world, document, arrays);
    // Building the surfaces was no edit of them.
    for (const { slot } of loader.context.colliders.all) forgetPerch(loader.simulation, slot);
    const caches = sections.get(Section.Caches);
    const outcome = caches && readCaches(loader, caches, [description, arrays]);
    if (outcome === 'edited') for (const mover of world.movers) checkCapsule(mover);
    if (outcome !== 'read') settleWorld(loader, document);
    return world;
  } catch (error) {
    world.dispose();
    const isAboutFile = error instanceof PhysicsError && error.code !== 'limit' && !error.message.startsWith(DAMAGED);
    throw isAboutFile ? refuseSave(error.message) : error;
  }
}
