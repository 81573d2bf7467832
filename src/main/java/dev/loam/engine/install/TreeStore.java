package dev.loam.engine.install;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Fetched trees by their digest, on disk and, while memory allows, shared among the Stacks that use them. */
final class TreeStore {
    private final Cache cache;
    private final Limits limits;
    private final com.github.benmanes.caffeine.cache.Cache<String, FileTree> recent = Caffeine.newBuilder()
            .softValues()
            .expireAfterAccess(Duration.ofMinutes(30))
            .build();

    TreeStore(Cache cache, Limits limits) {
        this.cache = cache;
        this.limits = limits;
    }

    /** The digest must come from a note, which is what shows that the caller may have the content. */
    Optional<FileTree> find(String digest) throws IOException {
        if (cache.find(name(digest)).isEmpty()) {
            return Optional.empty();
        }
        Optional<FileTree> tree = Optional.ofNullable(recent.getIfPresent(digest));
        if (tree.isEmpty()) {
            tree = cache.read(name(digest))
                    .flatMap(this::decode)
                    .filter(read -> read.digest().equals(digest));
            tree.ifPresent(read -> recent.put(digest, read));
        }
        return tree;
    }

    void put(FileTree tree) throws IOException {
        if (find(tree.digest()).isEmpty()) {
            cache.write(name(tree.digest()), tree.toBytes());
            recent.put(tree.digest(), tree);
        }
    }

    private Optional<FileTree> decode(byte[] bytes) {
        try {
            return Optional.of(FileTree.fromBytes(bytes, "the cache", limits));
        } catch (IOException | DiagnosticException damaged) {
            return Optional.empty();
        }
    }

    private static String name(String digest) {
        return "tree-" + digest;
    }
}
