package dev.loam.bench;

import dev.loam.testing.Cleanup;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A root module with its files by path, and the servers that it needs. */
record Workload(String name, Map<String, String> files, Map<String, Object> variables, Supplier<Servers> servers) {
    static final Path RESOURCES = Tools.PROJECT.resolve("src/test/resources/workloads");
    private static final Path EXAMPLES = Tools.PROJECT.resolve("examples");

    static Workload logical(String name) {
        return new Workload(name, read(RESOURCES.resolve(name), ""), Map.of(), Servers.None::new);
    }

    static Workload awsRegions() {
        return new Workload("aws-regions", read(EXAMPLES.resolve("aws-regions"), ""), Map.of(), Servers.Aws::new);
    }

    static Workload postgresTenants() {
        return new Workload(
                "postgres-tenants", read(EXAMPLES.resolve("postgres-tenants"), ""), Map.of(), Servers.Databases::new);
    }

    /** @param module a checkout of terraform-aws-modules/terraform-aws-vpc */
    static Workload vpc(Path module) {
        Map<String, String> files = read(module, "module/");
        files.keySet().removeIf(path -> !path.matches("module/[^/]+"));
        files.putAll(read(RESOURCES.resolve("vpc"), ""));
        return new Workload("vpc", files, Map.of(), Servers.Aws::new);
    }

    /** One of {@code wide}, {@code linked}, {@code modules} and {@code chain}, with so many instances. */
    static Workload grown(String shape, int instances) {
        return switch (shape) {
            case "wide" -> logical(shape).with("size", instances);
            case "linked" -> logical(shape).with("size", instances / 2);
            case "modules" -> logical(shape).with("size", instances / 5);
            default -> new Workload(shape, Map.of("main.tf", chain(instances)), Map.of(), Servers.None::new);
        };
    }

    private static String chain(int length) {
        return IntStream.range(0, length)
                .mapToObj(index -> "resource \"null_resource\" \"n%d\" { triggers = { after = %s } }\n"
                        .formatted(index, index == 0 ? "0" : "null_resource.n" + (index - 1) + ".id"))
                .collect(Collectors.joining());
    }

    Workload with(String variable, Object value) {
        return with(Map.of(variable, value));
    }

    Workload with(Map<String, Object> more) {
        Map<String, Object> all = new TreeMap<>(variables);
        all.putAll(more);
        return new Workload(name, files, all, servers);
    }

    /** A new folder with its files and variables. */
    Path layOut() {
        Path folder = Cleanup.folder("bench");
        try {
            for (var file : files.entrySet()) {
                Files.createDirectories(folder.resolve(file.getKey()).getParent());
                Files.writeString(folder.resolve(file.getKey()), file.getValue());
            }
            Cluster.JSON.writeValue(folder.resolve("terraform.tfvars.json").toFile(), variables);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return folder;
    }

    private static Map<String, String> read(Path folder, String prefix) {
        try (Stream<Path> paths = Files.walk(folder)) {
            Map<String, String> files = new TreeMap<>();
            for (Path path :
                    paths.filter(file -> file.toString().endsWith(".tf")).toList()) {
                files.put(prefix + folder.relativize(path), Files.readString(path));
            }
            return files;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
