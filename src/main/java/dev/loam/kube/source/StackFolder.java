package dev.loam.kube.source;

import dev.loam.engine.files.Folder;
import dev.loam.engine.install.Disk;
import dev.loam.engine.install.InstallException;
import dev.loam.engine.install.LaidTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Stack's own directory, named by its UID, so that a Stack made again under an old name starts clean. It keeps nothing
 * in memory. No child of the Stack may be running while it is laid or deleted.
 */
public final class StackFolder {
    private final Path directory;

    public StackFolder(Path dataDirectory, String uid) {
        if (!isUid(uid)) {
            throw new IllegalArgumentException("Not a UID: " + uid);
        }
        this.directory = parent(dataDirectory).resolve(uid);
    }

    /** The UIDs that have a folder, so that those of Stacks that went while the operator was away can be deleted. */
    public static List<String> uids(Path dataDirectory) {
        return Stream.of(Objects.requireNonNullElse(
                        parent(dataDirectory).toFile().list(), new String[0]))
                .filter(StackFolder::isUid)
                .sorted()
                .toList();
    }

    /** The top of the source, and all that the Stack's children may write. */
    public Path root() {
        return directory.resolve("files");
    }

    /**
     * Puts these files in place of the last revision's, restores any that a child changed, and keeps what children added.
     * Throws an {@link InstallException} if the disk fails.
     *
     * @return confined to {@link #root}, with the root module as its working directory
     */
    public Folder lay(SourceFiles files) {
        try {
            Optional<LaidTree> recorded =
                    Files.exists(record()) ? LaidTree.fromBytes(Files.readAllBytes(record())) : Optional.empty();
            if (recorded.isEmpty()) {
                // Nothing tells an earlier revision's files from a provider's.
                Disk.delete(directory);
                Files.setPosixFilePermissions(
                        Files.createDirectories(directory), PosixFilePermissions.fromString("rwx------"));
            }
            LaidTree laid = recorded.orElse(LaidTree.NOTHING);
            if (!laid.isOf(files.tree().digest()) || !laid.isIntact(root())) {
                save(laid.expecting(files.tree()));
                save(laid.replace(root(), files.tree()));
            }
            return Folder.confined(root(), root().resolve(files.rootPath()));
        } catch (IOException failure) {
            throw new InstallException("Cannot write the Stack's files", InstallException.reason(failure));
        }
    }

    public void delete() {
        try {
            Disk.delete(directory);
        } catch (IOException failure) {
            throw new InstallException("Cannot delete the Stack's files", InstallException.reason(failure));
        }
    }

    /** Beside the root, out of the children's reach. */
    private Path record() {
        return directory.resolve("laid");
    }

    private void save(LaidTree laid) throws IOException {
        Files.move(
                Files.write(directory.resolve("laid.new"), laid.toBytes()), record(), StandardCopyOption.ATOMIC_MOVE);
    }

    private static Path parent(Path dataDirectory) {
        return dataDirectory.toAbsolutePath().resolve("stacks");
    }

    private static boolean isUid(String text) {
        return text.matches("[A-Za-z0-9-]+");
    }
}
