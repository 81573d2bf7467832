package dev.loam.cli.local;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.plan.PlanOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a plan covers, and which state it starts from. */
final class PlanningOptions {
    @Option(
            names = "--target",
            paramLabel = "ADDRESS",
            description = "Cover only this resource or module, and what it needs. Repeatable.")
    List<String> targets = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "ADDRESS",
            description = "Leave out this resource or module, and what needs it. Repeatable.")
    List<String> excludes = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "FILE",
            description = "Use this state file, whatever backend the configuration names.")
    @Nullable
    Path state;

    PlanOptions of(PlanOptions.Mode mode, List<String> replace) {
        if (!targets.isEmpty() && !excludes.isEmpty()) {
            throw Diagnostic.error("Options that exclude each other", "Give --target or --exclude, not both.")
                    .exception();
        }
        return new PlanOptions(
                mode,
                targets.stream().map(Addresses::target).toList(),
                excludes.stream().map(Addresses::target).toList(),
                replace.stream().map(Addresses::resourceInstance).toList(),
                false,
                false,
                Map.of(),
                Instant.now());
    }
}
