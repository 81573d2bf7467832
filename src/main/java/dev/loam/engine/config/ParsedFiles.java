package dev.loam.engine.config;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Hcl;
import java.util.LinkedHashMap;
import java.util.Optional;

/** Parsed files by name and content. The least recently used go once their text adds up to the limit. */
final class ParsedFiles {
    private static final long MAX_SOURCE_BYTES = 8L << 20;

    record Parsed(Body body, String digest, int size) {}

    private final LinkedHashMap<String, Parsed> recent = new LinkedHashMap<>(64, 0.75f, true);
    private long sourceBytes;

    Parsed parse(String name, byte[] content, boolean secret) {
        String digest = Sha256.ofParts(name, Sha256.of(content) + (secret ? " secret" : ""));
        return find(digest)
                .orElseGet(() -> keep(new Parsed(Hcl.parseFile(name, content, secret), digest, content.length + 256)));
    }

    private synchronized Optional<Parsed> find(String digest) {
        return Optional.ofNullable(recent.get(digest));
    }

    private synchronized Parsed keep(Parsed file) {
        if (recent.put(file.digest(), file) == null) {
            sourceBytes += file.size();
        }
        while (sourceBytes > MAX_SOURCE_BYTES) {
            sourceBytes -= recent.pollFirstEntry().getValue().size();
        }
        return file;
    }
}
