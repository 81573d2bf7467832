package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.value.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The blocks of all the files of one module, each merged with its overrides. */
final class TopLevelBlocks {
    private static final BodySchema FILE = BodySchema.of()
            .block("terraform")
            .block("required_providers")
            .block("provider", "name")
            .block("variable", "name")
            .block("locals")
            .block("output", "name")
            .block("module", "name")
            .block("resource", "type", "name")
            .block("data", "type", "name")
            .block("ephemeral", "type", "name")
            .block("moved")
            .block("import")
            .block("removed")
            .block("check", "name");

    private final Diagnostics diagnostics;
    private final Map<String, Body.Block> named = new LinkedHashMap<>();
    private final Map<String, Local> locals = new LinkedHashMap<>();
    private final List<Body.Block> unnamed = new ArrayList<>();
    private final List<Body.Block> overridingSettings = new ArrayList<>();

    TopLevelBlocks(ModuleFiles files, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        files.primary().forEach(file -> file.content(FILE, diagnostics).blocks().forEach(this::add));
        files.overrides()
                .forEach(file -> file.content(FILE, diagnostics).blocks().forEach(this::override));
    }

    /** In the order of the source. */
    List<Body.Block> ofType(String... types) {
        List<String> wanted = List.of(types);
        return Stream.concat(named.values().stream(), unnamed.stream())
                .filter(block -> wanted.contains(block.type()))
                .toList();
    }

    Map<String, Local> locals() {
        return Collections.unmodifiableMap(locals);
    }

    Settings settings() {
        return new Settings(ofType("terraform"), overridingSettings, diagnostics);
    }

    private void add(Body.Block block) {
        if (block.type().equals("locals")) {
            for (Local local : locals(block)) {
                Local earlier = locals.putIfAbsent(local.name(), local);
                if (earlier != null) {
                    duplicate("local value " + Text.quote(local.name()), local.range(), earlier.range(), diagnostics);
                }
            }
        } else if (block.type().equals("required_providers")) {
            diagnostics.error(
                    block.header(), "Invalid required_providers block", "It belongs inside a terraform block.");
        } else if (block.labels().isEmpty()) {
            unnamed.add(block);
        } else {
            String title = title(block);
            Body.Block earlier = named.putIfAbsent(title, block);
            if (earlier != null) {
                duplicate(title, block.header(), earlier.header(), diagnostics);
            }
        }
    }

    static void duplicate(String title, SourceRange again, SourceRange first, Diagnostics diagnostics) {
        diagnostics.error(
                again,
                "Duplicate " + title,
                "It is already declared at " + first + ". Names must be unique within a module.");
    }

    private void override(Body.Block block) {
        switch (block.type()) {
            case "terraform" -> overridingSettings.add(block);
            case "required_providers" -> add(block);
            case "moved", "import", "removed", "check" ->
                diagnostics.error(
                        block.header(),
                        "Cannot override " + block.type() + " blocks",
                        "They can appear only in ordinary files, not in override files.");
            case "locals" -> {
                for (Local local : locals(block)) {
                    if (locals.replace(local.name(), local) == null) {
                        missingBase("local value " + Text.quote(local.name()), local.range());
                    }
                }
            }
            default -> overrideNamed(block);
        }
    }

    private void overrideNamed(Body.Block block) {
        String title = title(block);
        Body.Block base = named.get(title);
        if (base != null) {
            named.put(title, Overrides.merge(base, block, diagnostics));
        } else if (block.type().equals("provider")
                && ProviderBlocks.name(block, diagnostics).alias().isEmpty()) {
            // An absent default provider block is the same as an empty one.
            named.put(title, block);
        } else {
            missingBase(title, block.header());
        }
    }

    private void missingBase(String title, SourceRange range) {
        diagnostics.error(
                range,
                "Nothing to override",
                "An override file can only change what an ordinary file declares, and none declares the " + title
                        + ".");
    }

    private String title(Body.Block block) {
        List<String> labels = block.type().equals("provider")
                ? List.of(ProviderBlocks.name(block, diagnostics).toString())
                : block.labels();
        return block.type()
                + labels.stream().map(label -> " " + Text.quote(label)).collect(Collectors.joining());
    }

    private List<Local> locals(Body.Block block) {
        List<Local> found = new ArrayList<>();
        block.body().attributes(diagnostics).forEach((name, attribute) -> {
            MetaArguments.checkName(name, "local value name", attribute.nameRange(), diagnostics);
            found.add(new Local(name, attribute.expression(), attribute.nameRange()));
        });
        return found;
    }
}
