// What a model's decoder takes and gives, as its own graph says. Attention has keys and values, and a hybrid model has
// the states of convolutions and recurrences as well, under names that differ from family to family.

import type { PreTrainedModel } from '@huggingface/transformers';

interface Session {
  inputNames: string[];
  outputNames: string[];
  inputMetadata: { name: string; shape?: (number | string)[] }[];
}

export interface Ports {
  /** For each output that is a state, the input that takes it in the next pass: present_conv.0 goes to past_conv.0. */
  states: [output: string, input: string][];
  /** How many positions each token has, if the model counts them along several axes. Else it is zero. */
  axes: number;
}

export function portsOf({ sessions }: PreTrainedModel): Ports {
  const { inputNames, outputNames, inputMetadata } = (sessions.decoder_model_merged ?? sessions.model) as Session;
  const states = outputNames.filter((name) => name.startsWith('present')).flatMap((output): Ports['states'] => {
    const input = ['past_key_values', 'past'].map((prefix) => output.replace('present', prefix)).find((name) => inputNames.includes(name));
    return input ? [[output, input]] : [];
  });
  const positions = inputMetadata.find(({ name }) => name === 'position_ids')?.shape ?? [];
  return { states, axes: positions.length === 3 ? Number(positions[0]) || 3 : 0 };
}
