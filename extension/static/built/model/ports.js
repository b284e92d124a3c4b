export function portsOf({ sessions }) {
    const { inputNames, outputNames, inputMetadata } = (sessions.decoder_model_merged ?? sessions.model);
    const states = outputNames.filter((name) => name.startsWith('present')).flatMap((output) => {
        const input = ['past_key_values', 'past'].map((prefix) => output.replace('present', prefix)).find((name) => inputNames.includes(name));
        return input ? [[output, input]] : [];
    });
    const positions = inputMetadata.find(({ name }) => name === 'position_ids')?.shape ?? [];
    return { states, axes: positions.length === 3 ? Number(positions[0]) || 3 : 0 };
}
