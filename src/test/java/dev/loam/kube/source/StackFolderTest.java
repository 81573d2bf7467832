package dev.loam.kube.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.install.Disk;
import dev.loam.engine.install.FileTree;
import dev.loam.engine.install.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StackFolderTest {
    @TempDir
    Path data;

    @TempDir
    Path outside;

    private static SourceFiles files(Map<String, String> texts) {
        FileTree.Builder tree = new FileTree.Builder("a test", Limits.DEFAULT);
        texts.forEach((path, text) -> tree.add(
                path,
                path.endsWith(".key") ? FileTree.Kind.PRIVATE : FileTree.Kind.FILE,
                text.getBytes(StandardCharsets.UTF_8)));
        return new SourceFiles(tree.build(), "");
    }

    private Path lay(Map<String, String> texts) {
        return new StackFolder(data, "uid-1").lay(files(texts)).workingDirectory();
    }

    @Test
    void aRevisionReplacesTheLastOnesFilesAndKeepsWhatProvidersWrote() throws IOException {
        Path root = lay(Map.of("main.tf", "1", "gone/a/b.tf", "x", "shared/old.tf", "x", "turns", "file"));
        Files.writeString(root.resolve("shared/written"), "kept");
        lay(Map.of("main.tf", "2", "turns/folder.tf", "y", "cloud.key", "marker"));

        assertThat(root.toFile().list()).containsExactlyInAnyOrder("main.tf", "shared", "turns", "cloud.key");
        assertThat(root.resolve("shared").toFile().list()).containsExactly("written");
        assertThat(root.resolve("main.tf")).hasContent("2");
        assertThat(Files.getPosixFilePermissions(root.resolve("cloud.key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void writesOnlyWhatDiffers() throws IOException {
        Path root = lay(Map.of("a.tf", "1", "b.tf", "1"));
        Map<String, Object> file = Files.readAttributes(root.resolve("a.tf"), "unix:ino,ctime");
        Map<String, Object> record = Files.readAttributes(root.resolveSibling("laid"), "unix:ino,ctime");
        lay(Map.of("a.tf", "1", "b.tf", "1"));
        assertThat(Files.readAttributes(root.resolveSibling("laid"), "unix:ino,ctime"))
                .isEqualTo(record);
        lay(Map.of("a.tf", "1", "b.tf", "2"));
        assertThat(Files.readAttributes(root.resolve("a.tf"), "unix:ino,ctime")).isEqualTo(file);
    }

    @Test
    void restoresWhatAChildChanged() throws IOException {
        Map<String, String> source = Map.of("edited.tf", "1", "deleted.tf", "1", "folder.tf", "1", "locked/a.tf", "1");
        Path root = lay(source);
        Files.writeString(root.resolve("edited.tf"), "2");
        Files.delete(root.resolve("deleted.tf"));
        Files.delete(root.resolve("folder.tf"));
        Files.createDirectories(root.resolve("folder.tf/inside"));
        Files.writeString(root.resolve("locked/a.tf"), "2");
        Files.setPosixFilePermissions(root.resolve("locked"), Set.of());
        lay(source);
        source.keySet().forEach(path -> assertThat(root.resolve(path)).hasContent("1"));
    }

    @Test
    void neverFollowsALinkThatAChildLeft() throws IOException {
        Path marker = Files.writeString(outside.resolve("a.tf"), "marker");
        Path root = lay(Map.of("main.tf", "1", "kept/a.tf", "1", "dropped/a.tf", "1"));
        for (String path : List.of("main.tf", "kept", "dropped", "new", "stray")) {
            Disk.delete(root.resolve(path));
            Files.createSymbolicLink(root.resolve(path), path.endsWith(".tf") ? marker : outside);
        }
        lay(Map.of("main.tf", "2", "kept/a.tf", "1", "new/a.tf", "2"));
        assertThat(root.resolve("kept/a.tf")).hasContent("1");
        assertThat(root.resolve("main.tf")).hasContent("2");
        assertThat(StackFolder.uids(data)).containsExactly("uid-1");

        new StackFolder(data, "uid-1").delete();
        assertThat(StackFolder.uids(data)).isEmpty();
        assertThat(outside.toFile().list()).containsExactly("a.tf");
        assertThat(marker).hasContent("marker");
    }

    @Test
    void startsCleanWhenItsRecordIsLost() throws IOException {
        Path root = lay(Map.of("old.tf", "1"));
        Files.writeString(root.resolveSibling("laid"), "");
        assertThat(lay(Map.of("new.tf", "1")).toFile().list()).containsExactly("new.tf");
    }

    @Test
    void storedFilesComeBackWholeOrNotAtAll() {
        SourceFiles files = new SourceFiles(
                files(Map.of("envs/é/main.tf", "x".repeat(100_000), "cloud.key", "k"))
                        .tree(),
                "envs/é");
        byte[] bytes = files.toBytes();
        assertThat(bytes).hasSizeLessThan(500);
        assertThat(SourceFiles.fromBytes(bytes)).isEqualTo(files);
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> SourceFiles.fromBytes(cut)).isInstanceOf(DiagnosticException.class);
        }
    }
}
