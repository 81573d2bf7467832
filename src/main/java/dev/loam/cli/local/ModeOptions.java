package dev.loam.cli.local;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.plan.PlanOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What a plan aims at, where that is not simply the configuration. */
final class ModeOptions {
    @Option(names = "--destroy", description = "Delete every object in the state.")
    boolean destroy;

    @Option(names = "--refresh-only", description = "Only bring the state up to date with what exists.")
    boolean refreshOnly;

    @Option(
            names = "--replace",
            paramLabel = "ADDRESS",
            description = "Replace this instance although it has not changed. Repeatable.")
    List<String> replace = new ArrayList<>();

    PlanOptions over(PlanningOptions planning) {
        if (Stream.of(destroy, refreshOnly, !replace.isEmpty())
                        .filter(given -> given)
                        .count()
                > 1) {
            throw Diagnostic.error(
                            "Options that exclude each other",
                            "Give at most one of --destroy, --refresh-only and --replace.")
                    .exception();
        }
        return planning.of(
                destroy
                        ? PlanOptions.Mode.DESTROY
                        : refreshOnly ? PlanOptions.Mode.REFRESH_ONLY : PlanOptions.Mode.NORMAL,
                replace);
    }
}
