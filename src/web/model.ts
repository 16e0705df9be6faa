import { located } from '../base/errors.ts';
import { decodeExport } from '../model/formats/tfjs-file.ts';
import { requireWebNetwork } from '../model/kernels.ts';
import type { Model } from '../model/model.ts';
import type { DownloadedModel } from './download.ts';

export function webModel({ address, json, weights }: DownloadedModel): Model {
  return located(address, () => requireWebNetwork(decodeExport(json, weights)));
}
