// The public names, in groups. Each group asks the built lab, so the same code lists a release and tests it.
import { catalogue } from './catalogue';
import { commands } from './commands';
import { directives } from './directives';
import { errors } from './errors';
import { findings } from './findings';
import { hardware } from './hardware';
import { Names } from './names';
import { routes } from './routes';

export const GROUPS = { commands, routes, catalogue, directives, findings, errors, hardware };

export async function namesIn(group, release) {
  const names = new Names();
  await GROUPS[group](names, release);
  return names.toJSON();
}
