import { defineRecord, double, doubles, floats, int, link, quaternion } from '../../memory/record';
import { commonFields } from '../handles';

export const GrabRecord = defineRecord('grab', {
  ...commonFields,
  body: link,
  bodyId: int,
  /** The carrier's body, or `NONE`. */
  carrier: link,
  carrierId: int,
  hasLetGo: int,
  /** 1 if the grab has made the body and the carrier ignore each other, and must undo that. */
  ownsIgnore: int,
  /** 0 if the body is held by its centre of mass. */
  hasAnchor: int,
  /** In the body's space. */
  anchor: doubles(3),
  /** In the carrier's space. */
  offset: doubles(3),
  /** In the world. With a carrier, it is where the last step aimed. */
  target: doubles(3),
  maxSpeed: double,
  /** Below 0, it follows from the body's mass. */
  maxForce: double,
  breakDistance: double,
  /** The warm starts of its rows, and the rotation that takes X, Y and Z to their directions. */
  forces: floats(3),
  axes: quaternion,
});

/** A 'release' event that has yet to be delivered. */
export const ReleaseRecord = defineRecord('release', { reason: int });
