package dev.loam;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.loam.cli.Loam;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ArchitectureTest {
    /** A package imports only from rows before its own, and from its own subpackages. */
    private static final List<List<String>> ROWS = Stream.of(
                    "engine.diagnostic engine.cache",
                    "engine.value engine.graph engine.process",
                    "engine.files",
                    "engine.hcl",
                    "engine.address engine.schema engine.function",
                    "engine.config engine.state engine.provider engine.change",
                    "engine.analysis engine.plugin engine.install engine.builtin",
                    "engine.eval",
                    "engine.plan",
                    "engine.apply",
                    "engine.render engine.run",
                    "api",
                    "kube",
                    "operator",
                    "cli")
            .map(row -> List.of(row.split(" ")))
            .toList();

    private static final Map<String, String> LIBRARY_HOMES = Map.ofEntries(
            Map.entry("org.jgrapht", "engine.graph"),
            Map.entry("io.grpc", "engine.plugin"),
            Map.entry("io.netty", "engine.plugin"),
            Map.entry("com.google.protobuf", "engine.plugin"),
            Map.entry("org.msgpack", "engine.value"),
            Map.entry("com.ibm.icu", "engine.function"),
            Map.entry("org.eclipse.jgit", "engine.install"),
            Map.entry("org.apache.hc", "engine.install"),
            Map.entry("io.fabric8", "api kube operator cli"),
            Map.entry("io.quarkus", "operator"),
            Map.entry("jakarta", "operator"),
            Map.entry("io.javaoperatorsdk", "operator"),
            Map.entry("io.micrometer", "operator"),
            Map.entry("picocli", "cli"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Loam.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void packagesImportOnlyFromEarlierRows() {
        assertThat(PRODUCT.size()).isGreaterThan(100);
        Set<String> upward = new TreeSet<>();
        for (JavaClass origin : PRODUCT) {
            String from = layerOf(origin);
            origin.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(target -> target.getPackageName().startsWith("dev.loam."))
                    .filter(target -> !layerOf(target).equals(from) && row(layerOf(target)) >= row(from))
                    .forEach(target -> upward.add(origin.getName() + " -> " + target.getName()));
        }
        assertThat(upward).isEmpty();
    }

    @TestFactory
    Stream<DynamicTest> librariesStayAtHome() {
        return new TreeMap<>(LIBRARY_HOMES)
                .entrySet().stream()
                        .map(library -> DynamicTest.dynamicTest(
                                library.getKey(),
                                () -> noClasses()
                                        .that()
                                        .resideOutsideOfPackages(
                                                Stream.of(library.getValue().split(" "))
                                                        .map(home -> "dev.loam." + home + "..")
                                                        .toArray(String[]::new))
                                        .should()
                                        .dependOnClassesThat()
                                        .resideInAPackage(library.getKey() + "..")
                                        .check(PRODUCT)));
    }

    @Test
    void childProcessesStartInOnePackage() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.loam.engine.process..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ProcessBuilder.class)
                .check(PRODUCT);
        // JGit's interface gives a command on an SSH server the type Process.
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.loam.engine.process..")
                .and()
                .haveNameNotMatching(".*[.]LimitedSsh[$].*")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Process.class)
                .check(PRODUCT);
    }

    private static String layerOf(JavaClass type) {
        return ROWS.stream()
                .flatMap(List::stream)
                .filter(layer -> type.getName().startsWith("dev.loam." + layer + "."))
                .findAny()
                .orElseThrow(() -> new AssertionError(type.getName() + " is in no row"));
    }

    private static int row(String layer) {
        return IntStream.range(0, ROWS.size())
                .filter(row -> ROWS.get(row).contains(layer))
                .findAny()
                .orElseThrow();
    }
}
