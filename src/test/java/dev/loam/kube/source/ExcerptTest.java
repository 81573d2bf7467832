package dev.loam.kube.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.install.FileTree;
import dev.loam.engine.install.Limits;
import dev.loam.testing.Archives;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExcerptTest {
    private static final String MIB = "x".repeat(1 << 20);

    private static FileTree tree(Map<String, String> texts) {
        FileTree.Builder tree = new FileTree.Builder("a test", Limits.DEFAULT);
        texts.forEach((path, text) -> tree.add(
                path,
                text.startsWith(Archives.LINK)
                        ? FileTree.Kind.LINK
                        : path.endsWith(".key") ? FileTree.Kind.PRIVATE : FileTree.Kind.FILE,
                text.replaceFirst("^" + Archives.LINK, "").getBytes(StandardCharsets.UTF_8)));
        return tree.build();
    }

    @Test
    void aSmallSourceStaysWhole() {
        FileTree tree = tree(Map.of("prod/main.tf", "", "elsewhere/notes", "text"));
        assertThat(Excerpt.of(tree, "prod", "").digest()).isEqualTo(tree.digest());
    }

    @Test
    void followsModulesLinksScriptsAndInputs() {
        Map<String, String> needed = new HashMap<>();
        needed.put("envs/prod/main.tf", """
                module "net" { source = "../../modules/net" }
                locals { size = file("../../sizes/size-${var.size}.yaml") }
                locals { more = [for a in b : max(a...)] }
                """);
        needed.put("envs/prod/common.tf", Archives.LINK + "../common.txt");
        needed.put("envs/common.txt", "locals { ca = file(\"${path.module}/../ca.pem\") }");
        needed.put("modules/net/main.tf", "module \"inner\" { source = \"../inner/\" }");
        needed.put("modules/net/down.sh", ". ../../scripts/library");
        Stream.of("envs/ca.pem", "modules/inner/main.tf", "scripts/library", "sizes/size-s.yaml", "vars/prod.vars")
                .forEach(path -> needed.put(path, ""));
        Map<String, String> all = new HashMap<>(needed);
        Stream.of("envs/prod-eu/main.tf", "modules/network/main.tf", "sizes/other.yaml", "vars/test.vars")
                .forEach(path -> all.put(path, ""));
        all.put("app/bundle.js", MIB);
        assertThat(Excerpt.of(tree(all), "envs/prod", "{\"varFiles\":[\"../../vars/prod.vars\"]}")
                        .digest())
                .isEqualTo(tree(needed).digest());
    }

    @Test
    void filesWithComputedNamesAreNotCrowdedOut() {
        Map<String, String> all = new HashMap<>();
        all.put("main.tf", """
                locals { a = yamldecode(file("${var.env}.yaml")) }
                locals { b = [for name in var.boards : file("${path.module}/boards/${name}")] }
                """);
        Stream.of("prod.yaml", "boards/one.json", "boards/two.json")
                .forEach(path -> all.put(path, "x".repeat(700 << 10)));
        Stream.of("a", "b", "c").forEach(name -> all.put("app/" + name + ".js", "x".repeat(400 << 10)));
        assertThat(Excerpt.of(tree(all), "", "").paths())
                .contains("prod.yaml", "boards/one.json", "boards/two.json")
                .doesNotContain("app/c.js");
    }

    @Test
    void whatIsInReachIsBounded() {
        FileTree excerpt = Excerpt.of(
                tree(Map.of(
                        "main.tf", "locals { a = [file(\"table.json\"), filemd5(\"build/huge.zip\")] } #" + MIB,
                        "table.json", MIB + MIB,
                        "cloud.key", MIB + MIB,
                        "build/huge.zip", MIB.repeat(17),
                        "templates/a.tpl", "small",
                        "docs/film.mp4", MIB + MIB)),
                "",
                "");
        assertThat(excerpt.paths())
                .containsExactly("build/huge.zip", "cloud.key", "main.tf", "table.json", "templates/a.tpl");
        assertThat(excerpt.size("table.json")).isEqualTo(2 << 20);
        assertThat(excerpt.size("build/huge.zip")).isZero();
    }
}
