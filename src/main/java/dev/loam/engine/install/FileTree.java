package dev.loam.engine.install;

import dev.loam.engine.cache.Sha256;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The files of a source, in memory and immutable. No path and no symbolic link in it leads out. */
public final class FileTree {
    private static final int FORMAT = 1;
    private static final int MOST_LINKS = 40;

    public enum Kind {
        FILE('f'),
        EXECUTABLE('x'),
        /** Readable by its owner alone. */
        PRIVATE('p'),
        /** Its content is its target. */
        LINK('l');

        private final char code;

        Kind(char code) {
            this.code = code;
        }
    }

    static final class Entry {
        final Kind kind;
        final byte[] content;
        /** Covers the kind too. */
        final String digest;

        private Entry(Kind kind, byte[] content) {
            this.kind = kind;
            this.content = content;
            this.digest = kind.code + Sha256.of(content);
        }

        String text() {
            return new String(content, StandardCharsets.UTF_8);
        }
    }

    private final NavigableMap<String, Entry> entries;
    private final String digest;

    private FileTree(NavigableMap<String, Entry> entries) {
        this.entries = Collections.unmodifiableNavigableMap(entries);
        this.digest = Sha256.ofParts(entries.entrySet().stream()
                .flatMap(file -> Stream.of(file.getKey(), file.getValue().digest))
                .toArray(String[]::new));
    }

    /** Covers every path, kind and content. */
    public String digest() {
        return digest;
    }

    public SortedSet<String> paths() {
        return entries.navigableKeySet();
    }

    public Kind kind(String path) {
        return Objects.requireNonNull(entries.get(path)).kind;
    }

    public long size(String path) {
        return Objects.requireNonNull(entries.get(path)).content.length;
    }

    public Optional<String> text(String path) {
        return resolve(path).map(entries::get).map(Entry::text);
    }

    /** Where a path leads through symbolic links, if that is a directory. */
    public Optional<String> directory(String path) {
        return resolve(path).filter(real -> real.isEmpty() || hasFilesUnder(real));
    }

    SortedMap<String, Entry> entries() {
        return entries;
    }

    private boolean hasFilesUnder(String directory) {
        String first = entries.ceilingKey(directory + "/");
        return first != null && first.startsWith(directory + "/");
    }

    /** Follows links as the kernel would. Empty if the path leaves the tree on its way, or never ends. */
    public Optional<String> resolve(String path) {
        Deque<String> ahead = new ArrayDeque<>(List.of(path.split("/")));
        String reached = "";
        int links = 0;
        while (!ahead.isEmpty()) {
            String name = ahead.removeFirst();
            if (name.equals("..")) {
                if (reached.isEmpty()) {
                    return Optional.empty();
                }
                reached = TreePath.parent(reached);
            } else if (!name.isEmpty() && !name.equals(".")) {
                String next = TreePath.join(reached, name);
                Entry entry = entries.get(next);
                if (entry == null || entry.kind != Kind.LINK) {
                    reached = next;
                } else if (++links > MOST_LINKS || !TreePath.isRelative(entry.text())) {
                    return Optional.empty();
                } else {
                    List.of(entry.text().split("/")).reversed().forEach(ahead::addFirst);
                }
            }
        }
        return Optional.of(reached);
    }

    /** Gzip of a format number, a count, and each file's path, kind, length and content. */
    public byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(bytes)))) {
            out.writeByte(FORMAT);
            out.writeInt(entries.size());
            for (Map.Entry<String, Entry> file : entries.entrySet()) {
                out.writeUTF(file.getKey());
                out.writeByte(file.getValue().kind.code);
                out.writeInt(file.getValue().content.length);
                out.write(file.getValue().content);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    /** Trusts the bytes no more than any archive. */
    public static FileTree fromBytes(byte[] bytes, String origin, Limits limits) throws IOException {
        Builder tree = new Builder(origin, limits);
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes))))) {
            if (in.readByte() != FORMAT) {
                throw new IOException("it was written by a later version");
            }
            int count = in.readInt();
            limits.checkFiles(origin, count);
            for (int index = 0; index < count; index++) {
                String path = in.readUTF();
                int code = in.readByte();
                Kind kind = Stream.of(Kind.values())
                        .filter(known -> known.code == code)
                        .findFirst()
                        .orElseThrow(() -> new IOException("unknown kind of file"));
                int length = in.readInt();
                tree.checkRoomFor(Integer.toUnsignedLong(length));
                byte[] content = new byte[length];
                in.readFully(content);
                tree.put(path, new Entry(kind, content));
            }
            if (in.read() >= 0) {
                throw new IOException("it goes on after its last file");
            }
        }
        return tree.build();
    }

    /** Refuses, with a {@link DiagnosticException}, whatever passes a limit or leads out. A later file replaces an earlier one. */
    public static final class Builder {
        private final NavigableMap<String, Entry> entries = new TreeMap<>();
        private final String origin;
        private final Limits limits;
        private long size;

        /** @param origin for messages: "spec.source.inline" */
        public Builder(String origin, Limits limits) {
            this.origin = origin;
            this.limits = limits;
        }

        public void add(String path, Kind kind, byte[] content) {
            checkRoomFor(content.length);
            put(path, new Entry(kind, content.clone()));
        }

        public void addAll(String directory, FileTree tree) {
            addAll(tree, path -> Optional.of(TreePath.join(directory, path)));
        }

        /** @param place gives each file's new path, or nothing to leave it out */
        public void addAll(FileTree tree, Function<String, Optional<String>> place) {
            tree.entries.forEach((path, entry) -> place.apply(path).ifPresent(placed -> put(placed, entry)));
        }

        void add(String path, Kind kind, InputStream content) throws IOException {
            byte[] bytes = LimitedStream.of(
                            content, limits.sourceSize() - size, () -> Limits.tooLarge(origin, limits.sourceSize()))
                    .readAllBytes();
            put(path, new Entry(kind, bytes));
        }

        void addHardLink(String path, String existing) {
            Entry entry = entries.get(TreePath.clean(existing, origin));
            if (entry == null) {
                throw TreePath.invalid(path, origin, "is a hard link to a file that is not in the source");
            }
            put(path, entry);
        }

        void checkRoomFor(long length) {
            if (length > limits.sourceSize() - size) {
                throw Limits.tooLarge(origin, limits.sourceSize());
            }
        }

        private void put(String path, Entry entry) {
            String clean = TreePath.clean(path, origin);
            if (clean.isEmpty()) {
                throw TreePath.invalid(path, origin, "names no file");
            }
            checkRoomFor(entry.content.length);
            size += entry.content.length;
            entries.put(clean, entry);
            limits.checkFiles(origin, entries.size());
        }

        public FileTree build() {
            FileTree tree = new FileTree(new TreeMap<>(entries));
            Set<String> directories = new HashSet<>();
            entries.forEach((path, entry) -> {
                if (tree.hasFilesUnder(path)) {
                    throw TreePath.invalid(
                            path,
                            origin,
                            "is both a folder and a " + (entry.kind == Kind.LINK ? "symbolic link" : "file"));
                }
                if (entry.kind == Kind.LINK && tree.resolve(path).isEmpty()) {
                    throw TreePath.invalid(
                            path, origin, "is a symbolic link that leads out of the source, or in a circle");
                }
                for (String above = TreePath.parent(path);
                        !above.isEmpty() && directories.add(above);
                        above = TreePath.parent(above)) {
                    limits.checkFiles(origin, directories.size());
                }
            });
            return tree;
        }
    }
}
