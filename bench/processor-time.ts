import { existsSync, readFileSync } from 'node:fs';

/** On Linux this opens with the nanoseconds for which the thread that reads it has run. */
const THREAD_STATISTICS = '/proc/thread-self/schedstat';
const hasThreadTime = existsSync(THREAD_STATISTICS);

/**
 * Milliseconds of processor time. On Linux they are this thread's alone: V8 compiles on other threads, which would add
 * noise that no frame waits for. Elsewhere they are the whole process's.
 */
export function processorTime(): number {
  // This call also brings the kernel's count for the thread up to date.
  const { user, system } = process.cpuUsage();
  return hasThreadTime ? Number.parseInt(readFileSync(THREAD_STATISTICS, 'latin1'), 10) / 1e6 : (user + system) / 1000;
}
