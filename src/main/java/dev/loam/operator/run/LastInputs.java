package dev.loam.operator.run;

import dev.loam.api.StackSpec;
import dev.loam.kube.source.FetchedSource;
import dev.loam.kube.source.SourceFiles;
import java.util.Map;
import java.util.Set;

/** What the last apply was made from, so that the Stack can be destroyed after its source and Secrets are gone. */
@SuppressWarnings("ArrayRecordComponent")
record LastInputs(
        StackSpec spec,
        Map<String, Map<String, byte[]>> objects,
        String revision,
        byte[] files,
        Map<String, String> pins,
        Map<String, String> tokens,
        Set<String> secrets) {
    static final String DOCUMENT = "inputs";

    static LastInputs of(Materials materials, SourceFiles files) {
        FetchedSource source = materials.source();
        return new LastInputs(
                materials.spec(),
                materials.objects(),
                source.revision(),
                files.toBytes(),
                source.pins(),
                source.tokens(),
                source.secrets());
    }

    FetchedSource source() {
        return new FetchedSource(revision, SourceFiles.fromBytes(files), pins, tokens, secrets);
    }

    @Override
    public String toString() {
        return revision;
    }
}
