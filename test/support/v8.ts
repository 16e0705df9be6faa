/** Most processes of the tests end before optimised code repays its compiling. Later versions of Node lack the flag. */
export const V8_FLAGS: string[] = process.version.startsWith('v20.') ? ['--interrupt-budget=1000000'] : [];
