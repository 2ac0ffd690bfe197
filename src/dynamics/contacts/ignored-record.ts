import { defineRecord, ints } from '../../memory/record';

/** Two bodies or colliders that pass through each other, by id, the lower first. */
export const IgnoredRecord = defineRecord('ignored', { ids: ints(2) });

/** The slot of each ignored pair's record, by one id and then by the other, both ways round. */
export type IgnoredRecords = Map<number, Map<number, number>>;
