package dev.loam.engine.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What every child may read of the system. Of {@code /etc} that is only what is named here, since secrets get mounted there. */
final class SystemFiles {
    static final List<Path> DEVICES = paths("/dev", "null zero full random urandom");

    static final List<Path> USUAL = Stream.of(
                    paths("/", "usr bin sbin lib lib32 lib64 opt"),
                    paths("/etc", "resolv.conf hosts host.conf nsswitch.conf gai.conf services protocols networks"),
                    paths(
                            "/etc",
                            "ssl/certs ssl/cert.pem ssl/ca-bundle.pem ssl/openssl.cnf ca-certificates crypto-policies"),
                    paths("/etc/pki", "ca-trust tls/certs tls/cert.pem tls/openssl.cnf"),
                    paths(
                            "/etc",
                            "passwd group localtime timezone os-release mime.types locale.alias ld.so.cache ld.so.conf ld.so.conf.d"),
                    paths(
                            "/etc",
                            "profile bash.bashrc terminfo perl ssh/ssh_config ssh/ssh_config.d ssh/ssh_known_hosts"),
                    paths("/proc", "cpuinfo meminfo filesystems sys/kernel/random sys/net/core/somaxconn"),
                    paths("/sys", "devices/system/cpu kernel/mm/transparent_hugepage"))
            .flatMap(List::stream)
            .toList();

    private SystemFiles() {}

    private static List<Path> paths(String folder, String names) {
        return Stream.of(names.split(" ")).map(name -> Path.of(folder, name)).toList();
    }

    /** Where a process with this environment keeps its credentials and its temporary files. */
    static List<Path> privateTo(Map<String, String> environment) {
        List<Path> hidden = new ArrayList<>(List.of(Path.of("/var/run/secrets"), Path.of("/run/secrets")));
        hidden.add(Path.of(System.getProperty("java.io.tmpdir")));
        hidden.add(Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".kube"));

        environment.forEach((name, value) -> {
            if (name.equals("KUBECONFIG")
                    || name.endsWith("TOKEN_FILE")
                    || name.endsWith("KEY_FILE")
                    || name.endsWith("_CREDENTIALS")) {
                Stream.of(value.split(":"))
                        .filter(file -> !file.isEmpty())
                        .map(Path::of)
                        .map(SystemFiles::withItsFolder)
                        .forEach(hidden::add);
            }
        });
        return hidden;
    }

    /** Keys lie beside a kubeconfig, and a mounted Secret keeps its versions beside its files. */
    private static Path withItsFolder(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        return folder == null || USUAL.stream().anyMatch(system -> system.startsWith(folder)) ? file : folder;
    }

    /** Landlock can only allow, so a folder with something hidden in it is allowed entry by entry. */
    static List<Path> without(List<Path> folders, List<Path> hidden) {
        List<Path> real = hidden.stream().map(SystemFiles::real).toList();
        List<Path> allowed = new ArrayList<>();
        folders.stream().filter(Files::exists).forEach(folder -> add(folder, real, allowed));
        return List.copyOf(allowed);
    }

    private static void add(Path path, List<Path> hidden, List<Path> allowed) {
        Path real = real(path);
        if (hidden.contains(real)) {
            return;
        }
        if (hidden.stream().noneMatch(secret -> secret.startsWith(real))) {
            allowed.add(path);
            return;
        }
        for (File entry : Objects.requireNonNullElse(real.toFile().listFiles(), new File[0])) {
            if (!Files.isSymbolicLink(entry.toPath())) {
                add(entry.toPath(), hidden, allowed);
            }
        }
    }

    /** Also for a path that does not exist yet. */
    static Path real(Path path) {
        try {
            return path.toFile().getCanonicalFile().toPath();
        } catch (IOException unreadable) {
            return path.toAbsolutePath().normalize();
        }
    }
}
