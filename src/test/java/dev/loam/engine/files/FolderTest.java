package dev.loam.engine.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.testing.Command;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderTest {
    @TempDir
    Path outer;

    private Path root;
    private Path working;
    private Folder folder;

    @BeforeEach
    void plantMarker() throws IOException {
        root = outer.resolve("stack");
        working = Files.createDirectories(root.resolve("envs"));
        Files.writeString(Files.createDirectories(outer.resolve("stack2")).resolve("secret"), "MARKER");
        Files.writeString(root.resolve("één"), "own");
        Files.createSymbolicLink(working.resolve("file"), outer.resolve("stack2/secret"));
        Files.createSymbolicLink(working.resolve("directory"), Path.of("../../stack2"));
        folder = Folder.confined(root, working);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../../stack2/secret",
                "OUTER/stack2/secret",
                "file",
                "directory/secret",
                "directory/../stack2/secret"
            })
    void refusesEveryWayOut(String written) throws IOException {
        String path = written.replace("OUTER", outer.toString());

        assertThatThrownBy(() -> folder.read(path))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("outside the Stack's folder");
        assertThatThrownBy(() -> folder.kind(path)).hasMessageContaining("outside");
        assertThat(Folder.unconfined(working).read(path))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("MARKER");
    }

    @Test
    void doesNotTellWhatIsOutside() {
        assertThatThrownBy(() -> folder.list("directory")).hasMessageContaining("outside");
        assertThatThrownBy(() -> folder.kind("directory/absent")).hasMessageContaining("outside");
    }

    @Test
    void followsWhatStaysInside() throws IOException {
        Files.createSymbolicLink(working.resolve("absolute"), root.resolve("één"));

        for (String path : List.of("../één", "absolute", root + "/één")) {
            assertThat(folder.read(path)).asString(StandardCharsets.UTF_8).isEqualTo("own");
        }
        assertThat(folder.list("..")).containsExactly("envs", "één");
        assertThat(folder.kind("absent/too")).isEqualTo(Folder.Kind.ABSENT);
        assertThat(folder.kind("")).isEqualTo(Folder.Kind.DIRECTORY);
        assertThatThrownBy(() -> folder.read("absent")).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> folder.read("a\0b")).isInstanceOf(IOException.class);
    }

    @Test
    void refusesPipesAndHugeFilesAtOnce() throws IOException {
        Command.run(working, Map.of(), "mkfifo", "pipe").succeeded();
        try (RandomAccessFile huge =
                new RandomAccessFile(working.resolve("huge").toFile(), "rw")) {
            huge.setLength(Confinement.LARGEST_FILE + 1L);
        }

        assertThat(folder.kind("pipe")).isEqualTo(Folder.Kind.OTHER);
        assertThatThrownBy(() -> folder.read("pipe")).hasMessageContaining("not a regular file");
        assertThatThrownBy(() -> folder.list("pipe")).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> folder.read("huge")).hasMessageContaining("64 MiB");
    }

    @Test
    void aLinkSwappedInAfterTheCheckIsNotFollowed() throws IOException {
        Path swapped = Files.writeString(working.resolve("swapped"), "own");

        Optional<String> content = Confinement.use(root, swapped, "swapped", file -> {
            Files.move(working.resolve("file"), swapped, StandardCopyOption.ATOMIC_MOVE);
            return Files.readString(file);
        });

        assertThat(content).contains("own");
        assertThat(swapped).hasContent("MARKER");
    }
}
