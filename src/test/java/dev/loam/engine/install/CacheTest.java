package dev.loam.engine.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.testing.Archives;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    @TempDir
    Path directory;

    @Test
    void overItsLimitItDropsWhatWentUnusedTheLongest() throws IOException {
        Cache cache = new Cache(directory, 35_000);
        List<String> names = List.of("used-again", "oldest", "old");
        for (int index = 0; index < names.size(); index++) {
            cache.write(names.get(index), new byte[10_000]);
            Files.setLastModifiedTime(
                    cache.find(names.get(index)).orElseThrow(),
                    FileTime.from(Instant.now().minus(Duration.ofDays(9 - index))));
        }
        cache.find("used-again");
        cache.write("new", new byte[10_000]);
        assertThat(directory.resolve("entries").toFile().list()).containsExactlyInAnyOrder("used-again", "old", "new");
    }

    @Test
    void aPackageInUseStaysAndOneWithoutRoomIsRefused() throws IOException {
        Cache cache = new Cache(directory, 50_000);
        Path held = putPackage(cache, "held");
        Files.setLastModifiedTime(held, FileTime.from(Instant.now().minus(Duration.ofMinutes(30))));
        cache.write("file", new byte[30_000]);
        assertThatThrownBy(() -> putPackage(cache, "second")).hasMessageContaining("LOAM_CACHE_GIB");
        assertThat(directory.resolve("entries").toFile().list()).containsExactly("held");

        Files.setLastModifiedTime(held, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
        putPackage(cache, "second");
        assertThat(directory.resolve("entries").toFile().list()).containsExactly("second");
    }

    private static Path putPackage(Cache cache, String name) throws IOException {
        try (Cache.Scratch scratch = cache.scratch()) {
            Path content = Files.createDirectory(scratch.directory().resolve("package"));
            Files.write(content.resolve("program"), new byte[30_000]);
            return cache.put(name, content);
        }
    }

    @Test
    void aSlowFetchHoldsUpOnlyItsOwnKeyAndNotForEver() throws IOException {
        Cache cache = new Cache(directory, 1 << 20);
        Cancellation cancelled = new Cancellation();
        cancelled.cancel("Stop.");
        String inner = cache.alone("slow", new Cancellation(), () -> {
            assertThatThrownBy(() -> cache.alone("slow", cancelled, () -> ""))
                    .isInstanceOf(Cancellation.CancelledException.class);
            return cache.alone("other", new Cancellation(), () -> "done");
        });
        assertThat(inner).isEqualTo("done");
    }

    @Test
    void aDamagedEntryIsFetchedAgain() throws IOException {
        InstallFixture fixture = new InstallFixture(directory);
        try (WebServer web = WebServer.http()) {
            byte[] archive = Archives.tarGz(Map.of("main.tf", "whole"));
            String url = web.serve("/a.tar.gz", archive);
            String digest = "sha256:" + Archives.digest("SHA-256", archive);
            FileTree tree = fixture.installer().artifact(url, digest, new Cancellation());
            Files.writeString(directory.resolve("cache/install/entries/tree-" + tree.digest()), "cut");
            for (int run = 0; run < 2; run++) {
                assertThat(fixture.installer()
                                .artifact(url, digest, new Cancellation())
                                .text("main.tf"))
                        .contains("whole");
            }
            assertThat(web.requests()).hasSize(2);
        }
    }
}
