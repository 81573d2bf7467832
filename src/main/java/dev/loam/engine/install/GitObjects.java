package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.AbbreviatedObjectId;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.PackParser;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.FS;

/** A repository in memory that takes in no more than the limits allow, whatever the transport. */
final class GitObjects implements AutoCloseable {
    private static final int PACK_HEADER = 12;
    private static final int MOST_OBJECTS = 500_000;

    private final String origin;
    private final Limits limits;
    private final InMemoryRepository repository;

    GitObjects(String origin, Limits limits) {
        this.origin = origin;
        this.limits = limits;
        this.repository = new InMemoryRepository(new DfsRepositoryDescription()) {
            @Override
            public FS getFS() {
                return FS.DETECTED;
            }

            @Override
            public ObjectInserter newObjectInserter() {
                return limited(super.newObjectInserter());
            }
        };
    }

    Repository repository() {
        return repository;
    }

    /** Empty unless the hash names exactly one commit here, or a tag of one. */
    Optional<GitCheckout> checkout(String hash) throws IOException {
        try (ObjectReader reader = repository.newObjectReader();
                RevWalk history = new RevWalk(reader)) {
            List<ObjectId> matches = List.copyOf(reader.resolve(AbbreviatedObjectId.fromString(hash)));
            if (matches.size() == 1
                    && reader.has(matches.getFirst())
                    && history.peel(history.parseAny(matches.getFirst())) instanceof RevCommit commit) {
                return Optional.of(files(reader, commit));
            }
            return Optional.empty();
        }
    }

    private GitCheckout files(ObjectReader reader, RevCommit commit) throws IOException {
        FileTree.Builder tree = new FileTree.Builder(origin, limits);
        SortedMap<String, String> submodules = new TreeMap<>();
        try (TreeWalk walk = new TreeWalk(reader)) {
            walk.addTree(commit.getTree());
            // Folders count too: a few objects can nest into billions of them.
            for (int seen = 1; walk.next(); seen++) {
                limits.checkFiles(origin, seen / 2);
                String path = TreePath.clean(walk.getPathString(), origin);
                int mode = walk.getRawMode(0);
                if (walk.isSubtree()) {
                    walk.enterSubtree();
                } else if (FileMode.GITLINK.equals(mode)) {
                    submodules.put(path, walk.getObjectId(0).name());
                } else {
                    ObjectLoader blob = reader.open(walk.getObjectId(0));
                    tree.checkRoomFor(blob.getSize());
                    try (InputStream content = blob.openStream()) {
                        tree.add(
                                path,
                                FileMode.SYMLINK.equals(mode)
                                        ? FileTree.Kind.LINK
                                        : FileMode.EXECUTABLE_FILE.equals(mode)
                                                ? FileTree.Kind.EXECUTABLE
                                                : FileTree.Kind.FILE,
                                content);
                    }
                }
            }
        }
        return new GitCheckout("", commit.name(), tree.build(), submodules);
    }

    private ObjectInserter limited(ObjectInserter inserter) {
        return new ObjectInserter.Filter() {
            @Override
            protected ObjectInserter delegate() {
                return inserter;
            }

            @Override
            public PackParser newPackParser(InputStream pack) throws IOException {
                InputStream limited = new BufferedInputStream(LimitedStream.of(
                        pack, limits.sourceSize(), () -> Limits.tooLarge(origin, limits.sourceSize())));
                // The parser makes room for as many objects as the header claims.
                limited.mark(PACK_HEADER);
                byte[] header = limited.readNBytes(PACK_HEADER);
                limited.reset();
                if (header.length == PACK_HEADER
                        && Integer.toUnsignedLong(ByteBuffer.wrap(header).getInt(8)) > MOST_OBJECTS) {
                    throw Diagnostic.error(
                                    "Source too large", origin + " sends more than " + MOST_OBJECTS + " Git objects.")
                            .exception();
                }
                PackParser parser = inserter.newPackParser(limited);
                parser.setMaxObjectSizeLimit(limits.sourceSize());
                return parser;
            }
        };
    }

    @Override
    public void close() {
        repository.close();
    }
}
