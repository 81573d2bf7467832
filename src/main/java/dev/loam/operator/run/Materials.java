package dev.loam.operator.run;

import dev.loam.api.StackSpec;
import dev.loam.kube.source.FetchedSource;
import dev.loam.operator.inputs.Inputs;
import dev.loam.operator.policy.Digest;
import java.util.Map;

/**
 * What a run is made from.
 *
 * @param objects the keys of Secrets and ConfigMaps, and the outputs, that the inputs came from
 */
record Materials(StackSpec spec, Inputs inputs, Map<String, Map<String, byte[]>> objects, FetchedSource source) {
    /** What every provider is given besides its configuration. */
    Digest addSurroundings(Digest digest) {
        digest.add(inputs.environment().entrySet()).add(String.valueOf(spec.serviceAccountName()));
        spec.serviceAccountTokens().forEach(token -> digest.add(token.env()).add(token.audience()));
        inputs.providerFiles().forEach((path, content) -> digest.add(path).add(content));
        return digest;
    }
}
