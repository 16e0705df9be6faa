import { existsSync } from 'node:fs';
import { needs } from './needs.ts';

// Chromium's software adapter, so that every machine tests the same one. Commands inherit it.
const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
process.env.VK_DRIVER_FILES ??= SWIFTSHADER;

export const hasAdapter = needs(
  "a software WebGPU adapter (Debian's chromium-headless-shell and libvulkan1, or VK_DRIVER_FILES)",
  existsSync(process.env.VK_DRIVER_FILES),
);
