import type { TrainResult } from '../../contract/runs/train.ts';
import { viewOfTree } from '../../models/trees-view.ts';
import type { RunCode } from '../run.ts';
import { storedModel } from './model-folder.ts';

export const treeViewRun: RunCode<'treeView'> = ({ index }, { used: [{ folder, result }] }) =>
  viewOfTree(storedModel(folder).classifier, (result as TrainResult).features, index);
