/**
 * How far a constraint may give, and so how stiff it must be.
 *
 * A contact or a joint is a spring of stiffness m·ω², for an effective mass m that is about that of the lighter body. Its
 * ω is a fixed share of the *rate*, the substeps in a second. Under a force F it gives way by F / (m·ω²), and a mass M
 * that arrives at the speed v is stopped within v·√(M/m) / ω. Solving either for the rate gives the constraint's *need*.
 */

import { CONTACT_SPRING, JOINT_SPRING } from '../solver/softness';

/** m/s². A mass is reckoned to weigh this much, with or without gravity. */
export const NOMINAL_GRAVITY = 10;

/** ω over the rate. */
export const CONTACT_OMEGA = 2 * Math.PI * CONTACT_SPRING.frequencyShare;
export const JOINT_OMEGA = 2 * Math.PI * JOINT_SPRING.frequencyShare;

/**
 * A contact may give by these shares of a body's bounding radius, so that the give is hard to see, and of its inner
 * radius, so that nothing is pressed through it; but always by `least` metres. The preload then takes back the part that lasts.
 */
export const CONTACT_GIVE = { ofRadius: 0.16, ofThickness: 1, least: 1e-4 };

/**
 * That holds in an island of this many bodies. Substeps for few bodies cost little, and a lone stack is looked at more
 * closely than a heap, so the allowance goes with the square root of the count.
 */
export const NOMINAL_BODY_COUNT = 1000;

/** Up to this many bodies, a contact gives no more than its preload can take back. Beyond, that limit grows with the count. */
export const FEW_BODIES = 20;

/** However small the island, its count takes an allowance no lower than this share of itself. */
export const LEAST_LENIENCY = 0.5;

/** Metres that a light body may give under a heavy one, at rest and in an impact, but only this share of its allowance. */
export const HEAVY_SHARE = 0.25;
export const HEAVY_GIVE = 0.01;
export const IMPACT_GIVE = 0.035;

/** A body bears this many times its own mass within the world's substeps. Only what is beyond is foreseen. */
export const EASY_RATIO = 10;

/** It stops only this many. The passes fall behind a heavier body as it lands, and then overshoot and throw it back up. */
export const EASY_IMPACT_RATIO = 4;

/** A body with this many times as many partners is as many times lighter to each. See solver/mass-splitting.ts. */
export const HUB_PARTNERS = 4;

/** A body bears or stops this many times its mass through a joint. It is less, because a thin limb's inertia is far smaller still than its mass. */
export const EASY_JOINED_RATIO = 3;

/** Metres and radians that a joint may give where it carries far heavier bodies. Along a chain, the gaps add up. */
export const JOINT_GIVE = 0.002;
export const JOINT_TURN_GIVE = 0.02;
export const JOINT_IMPACT_GIVE = 0.015;

/** In a pile of more than this many separate assemblies, those grow with the count, up to `most` times. */
export const JOINT_LENIENCY = { assemblies: 2, most: 4 };

/** Among equal masses, it may give this share of the body's bounding radius, up to `most` metres, and this many radians. */
export const EQUAL_JOINT_GIVE = { ofRadius: 0.12, most: 0.008, turn: 0.1 };

/**
 * A joint gives back what its spring has stored, and more if it is stiffened meanwhile. So it may store only what would
 * lift its island by `least` metres. Substeps for many bodies are dear, so that grows to `cubic` times their count cubed.
 */
export const JOINT_LIFT = { least: 0.002, cubic: 1e-5 };

/**
 * A light link may be jerked by this many times the weight of the heaviest jointed body. Its present load shows on what
 * lever that would act, but is trusted only up to `mostGrowth` times its size.
 */
export const JERK = { weights: 10, mostGrowth: 100 };

/**
 * Metres. A slender link that is held off its axis passes on a push only slowly, by spinning, so its joints open under next to
 * no force. They may open this far at the world's own substeps, and the gap falls with the square of the count.
 */
export const SLENDER_GAP = 0.005;

/** The strain of joints/solver/overload.ts that substeps keep a joint under. Warm starts are cut from 4, or less in a spin. */
export const EASY_STRAIN = 1;

/** How many times over a weight is expected to load the joints, if it swings from them or stands on a span of them. */
export const SWING_LEVERAGE = 2;
export const SPAN_LEVERAGE = 6;

/**
 * Soft contacts make a stack an elastic column, which buckles under its own weight (Greenhill, 1881). For N layers of
 * height H and width w, whose lowest gives by δ, what counts is δ·N·H / w². It buckles at about 2, and a lone
 * tower is kept well under that. A large pile is braced by its width and by `forgiveLean`, and is allowed far more.
 */
export const SWAY = { least: 0.5, nominal: 30 };

/**
 * A constraint is stiffened for no more than this many times all the forces that act on its island. Anything beyond comes
 * from a demand that cannot be met, such as a kinematic press or joints that contradict each other. There the force
 * would only grow with the stiffness, until it threw the bodies out.
 */
export const MAX_LEVERAGE = 4;

/** Radians in a substep, for a body that spins on a free pivot. A gyroscope droops with the cube of the substep. */
export const PIVOT_TURN = 0.15;

/** Radians in a substep by which a geared wheel, a pulley's strand or the direction along a path may turn. */
export const MAX_ROW_TURN = 0.25;
