package dev.loam.engine.install;

import dev.loam.engine.cache.Sha256;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** Archives over HTTP. */
record ArchiveFetcher(Fetching fetching) {
    /** With a checksum, an address is downloaded once. */
    FileTree fetch(URI uri, ArchiveFormat format, Optional<Checksum> checksum) throws IOException {
        if (checksum.isEmpty()) {
            return download(uri, format, checksum);
        }
        String key = Sha256.ofParts(
                "archive", uri.toString(), format.name(), checksum.get().text());
        return fetching.cache().alone(key, fetching.cancellation(), () -> {
            Optional<String> digest = fetching.cache().note(key);
            Optional<FileTree> known = digest.isPresent() ? fetching.trees().find(digest.get()) : Optional.empty();
            if (known.isPresent()) {
                return known.get();
            }
            FileTree tree = download(uri, format, checksum);
            fetching.trees().put(tree);
            fetching.cache().putNote(key, tree.digest());
            return tree;
        });
    }

    private FileTree download(URI uri, ArchiveFormat format, Optional<Checksum> checksum) throws IOException {
        try (Cache.Scratch scratch = fetching.cache().scratch()) {
            Path archive = fetching.downloads()
                    .file(
                            uri,
                            Optional.empty(),
                            scratch.directory().resolve("archive"),
                            fetching.limits().sourceSize());
            if (checksum.isPresent()) {
                checksum.get().check(archive, Urls.shown(uri));
            }
            return format.read(archive, Urls.shown(uri), fetching.limits(), fetching.cancellation());
        }
    }
}
