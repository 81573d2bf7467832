package dev.loam.engine.install;

import dev.loam.engine.process.Leftovers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a {@link FileTree} left in a directory where child processes write too. It tells from the files' attributes alone
 * whether they are still as written, and it never reads, writes or deletes through a link. No child may run meanwhile.
 */
public final class LaidTree {
    public static final LaidTree NOTHING = new LaidTree("", new TreeMap<>());

    private record Written(String digest, String stamp) {}

    private final String treeDigest;
    private final SortedMap<String, Written> files;

    private LaidTree(String treeDigest, SortedMap<String, Written> files) {
        this.treeDigest = treeDigest;
        this.files = files;
    }

    public boolean isOf(String digest) {
        return treeDigest.equals(digest);
    }

    public boolean isIntact(Path directory) throws IOException {
        Directories directories = new Directories(directory);
        for (Map.Entry<String, Written> file : files.entrySet()) {
            if (!directories.holds(file.getKey(), file.getValue())) {
                return false;
            }
        }
        return directories.isReal("");
    }

    /** What to store before {@link #replace}, so that after a crash every file that may have been written is known. */
    public LaidTree expecting(FileTree tree) {
        SortedMap<String, Written> both = new TreeMap<>(files);
        tree.paths().forEach(path -> both.putIfAbsent(path, new Written("", "")));
        return new LaidTree("", both);
    }

    /** Removes the files that the new tree lacks, writes those that differ, and leaves all others. */
    public LaidTree replace(Path directory, FileTree tree) throws IOException {
        for (String path : files.keySet()) {
            if (!tree.paths().contains(path)) {
                remove(directory, path);
            }
        }
        Directories directories = new Directories(directory);
        directories.make("");
        SortedMap<String, Written> written = new TreeMap<>();
        for (Map.Entry<String, FileTree.Entry> file : tree.entries().entrySet()) {
            String path = file.getKey();
            Written before = files.get(path);
            if (before == null || !before.digest().equals(file.getValue().digest) || !directories.holds(path, before)) {
                directories.make(TreePath.parent(path));
                before = write(directory.resolve(path), file.getValue());
            }
            written.put(path, before);
        }
        return new LaidTree(tree.digest(), written);
    }

    /** Makes each step of the path a real directory, in place of whatever else stands there. */
    static Path makeDirectory(Path top, String path) throws IOException {
        new Directories(top).make(path);
        return top.resolve(path);
    }

    private static void remove(Path directory, String path) throws IOException {
        if (!new Directories(directory).isReal(TreePath.parent(path))) {
            return;
        }
        Disk.delete(directory.resolve(path));
        try {
            for (String above = TreePath.parent(path); !above.isEmpty(); above = TreePath.parent(above)) {
                Files.delete(directory.resolve(above));
            }
        } catch (DirectoryNotEmptyException stillUsed) {
            // It stays, and so do those above it.
        }
    }

    private static Written write(Path file, FileTree.Entry entry) throws IOException {
        Disk.delete(file);
        if (entry.kind == FileTree.Kind.LINK) {
            Files.createSymbolicLink(file, Path.of(entry.text()));
            return new Written(entry.digest, Disk.stamp(file));
        }
        String mode = entry.kind == FileTree.Kind.PRIVATE
                ? "rw-------"
                : entry.kind == FileTree.Kind.EXECUTABLE ? "rwxr-xr-x" : "rw-r--r--";
        try (SeekableByteChannel channel = Files.newByteChannel(
                file,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode)))) {
            for (ByteBuffer rest = ByteBuffer.wrap(entry.content); rest.hasRemaining(); ) {
                channel.write(rest);
            }
        }
        // File times move in ticks, so a change within this tick would otherwise not show.
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(2)));
        return new Written(entry.digest, Disk.stamp(file));
    }

    public byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(treeDigest);
        out.writeInt(files.size());
        for (Map.Entry<String, Written> file : files.entrySet()) {
            out.writeUTF(file.getKey());
            out.writeUTF(file.getValue().digest());
            out.writeUTF(file.getValue().stamp());
        }
        return bytes.toByteArray();
    }

    /** Empty if the bytes are cut short. */
    public static Optional<LaidTree> fromBytes(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            String treeDigest = in.readUTF();
            SortedMap<String, Written> files = new TreeMap<>();
            for (int left = in.readInt(); left > 0; left--) {
                files.put(in.readUTF(), new Written(in.readUTF(), in.readUTF()));
            }
            return treeDigest.isEmpty() && files.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new LaidTree(treeDigest, files));
        } catch (IOException damaged) {
            return Optional.empty();
        }
    }

    /** Remembers which paths were seen to be directories all the way down, with no link among them. */
    private static final class Directories {
        private final Path top;
        private final Set<String> real = new HashSet<>();

        Directories(Path top) {
            this.top = top;
        }

        boolean holds(String path, Written written) throws IOException {
            return isReal(TreePath.parent(path))
                    && Disk.stamp(top.resolve(path)).equals(written.stamp());
        }

        boolean isReal(String path) throws IOException {
            if (real.contains(path)) {
                return true;
            }
            Path directory = top.resolve(path);
            if ((!path.isEmpty() && !isReal(TreePath.parent(path)))
                    || !Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
                return false;
            }
            Leftovers.unlock(directory);
            real.add(path);
            return true;
        }

        void make(String path) throws IOException {
            if (isReal(path)) {
                return;
            }
            if (!path.isEmpty()) {
                make(TreePath.parent(path));
            }
            Files.deleteIfExists(top.resolve(path));
            Files.createDirectory(top.resolve(path));
        }
    }
}
