package dev.loam.engine.install;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import dev.loam.engine.provider.ProviderPackage;
import dev.loam.testing.TestAuthority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An installer, a working directory and the pins of the last run. Each run is by a new installer, as after a restart. */
final class InstallFixture {
    final Path top;
    final Path work;
    final Map<String, String> environment = new HashMap<>(TestAuthority.INSTANCE.environment());
    final Map<String, String> pins = new HashMap<>();
    Map<String, String> tokens = Map.of();
    Optional<String> mirror = Optional.empty();
    boolean confined = true;
    dev.loam.engine.install.Limits limits = dev.loam.engine.install.Limits.DEFAULT;
    Cancellation cancellation = new Cancellation();

    InstallFixture(Path top) throws IOException {
        this.top = top;
        this.work = Files.createDirectories(top.resolve("work"));
        environment.put("HOME", Files.createDirectories(top.resolve("home")).toString());
    }

    Installer installer() {
        return new Installer(new Installer.Settings(top.resolve("cache"), mirror, confined, environment, limits));
    }

    ProviderPackage provider(String source, String... constraints) {
        Installation run = open();
        ProviderPackage installed = run.provider(ProviderSource.parse(source).orElseThrow(), List.of(constraints));
        pins.putAll(run.pins());
        return installed;
    }

    /** Installs it as {@code module.m}, and returns its directory. */
    Path module(String source, String... version) {
        Installation run = open();
        String directory =
                run.fetch(ModulePath.ROOT.child("m"), source, Stream.of(version).findFirst());
        pins.putAll(run.pins());
        return work.resolve(directory);
    }

    GitCheckout git(String url, GitReference reference) {
        return installer().git(url, reference, tokens, cancellation);
    }

    void loseDisk() throws IOException {
        Disk.delete(top.resolve("cache"));
        Disk.delete(work.resolve(".terraform"));
    }

    Installation open() {
        return installer()
                .open(new Installer.Request(
                        confined ? Folder.confined(work, work) : Folder.unconfined(work),
                        tokens,
                        Map.copyOf(pins),
                        cancellation));
    }
}
