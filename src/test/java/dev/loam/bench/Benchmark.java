package dev.loam.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(name = "./dev bench", showDefaultValues = true, description = "Measure Loam beside tofu.")
public final class Benchmark implements Callable<Integer> {
    enum Part {
        CHECKS,
        COMMAND,
        GROWTH,
        FLEET,
        MEMORY,
        EVENTS,
        EXTRAS
    }

    @Parameters(paramLabel = "PART", description = "Any of checks, command, growth, fleet, memory, events and extras.")
    List<Part> parts = List.of(Part.CHECKS);

    @Option(names = "--only", split = ",", paramLabel = "NAME", description = "Only these workloads or shapes.")
    Set<String> only;

    @Option(
            names = "--vpc-module",
            paramLabel = "FOLDER",
            description = "A checkout of terraform-aws-modules/terraform-aws-vpc, which adds the vpc workload.")
    Path vpcModule;

    @Option(names = "--runs", description = "Samples for each median.")
    int runs = 3;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Of untimed checks, for each workload.")
    int warmUp = 8;

    @Option(names = "--instances", description = "The larger size, for growth.")
    int instances = 10_000;

    @Option(names = "--stacks", description = "The size of the fleet.")
    int stacks = 1000;

    @Option(names = "--minutes", description = "How long the fleet runs once it is Ready.")
    int minutes = 30;

    @Option(
            names = "--set",
            paramLabel = "VARIABLE=VALUE",
            description = "For the operator, such as LOAM_ALWAYS_MUTUAL_TLS=true.")
    Map<String, String> operatorSettings = new HashMap<>();

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    public static void main(String[] arguments) {
        int exitCode = 1;
        try {
            exitCode = new CommandLine(new Benchmark())
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .execute(arguments);
        } catch (AssertionError failure) {
            System.err.println(failure);
        }
        System.exit(exitCode);
    }

    @Override
    public Integer call() throws IOException {
        for (Part part : parts) {
            if (part == Part.COMMAND) {
                new LocalPlans(runs)
                        .print(chosen(List.of(
                                Workload.logical("small"),
                                Workload.logical("wide"),
                                Workload.logical("linked"),
                                Workload.logical("modules"),
                                Workload.awsRegions())));
                continue;
            }
            Map<String, String> settings = new HashMap<>(part == Part.MEMORY ? Crowd.LIMIT : Map.of());
            settings.putAll(operatorSettings);
            try (Cluster cluster = new Cluster(settings)) {
                switch (part) {
                    case GROWTH ->
                        new Growth(cluster, instances)
                                .print(Growth.SHAPES.stream()
                                        .filter(this::isChosen)
                                        .toList());
                    case FLEET -> new Fleet(cluster).print(stacks, minutes);
                    case MEMORY -> new Crowd(cluster).print();
                    case EVENTS -> new Reactions(cluster).print();
                    case EXTRAS -> new Extras(cluster, runs).print();
                    default -> new Checks(cluster, runs, Duration.ofSeconds(warmUp)).print(chosen(workloads()));
                }
            }
        }
        return 0;
    }

    private List<Workload> workloads() {
        List<Workload> all = new ArrayList<>(List.of(
                Workload.logical("wide"),
                Workload.logical("linked"),
                Workload.logical("modules"),
                Workload.postgresTenants(),
                Workload.awsRegions()));
        if (vpcModule != null) {
            all.add(Workload.vpc(vpcModule));
        }
        all.add(Workload.logical("small"));
        return all;
    }

    private List<Workload> chosen(List<Workload> all) {
        return all.stream().filter(workload -> isChosen(workload.name())).toList();
    }

    private boolean isChosen(String name) {
        return only == null || only.contains(name);
    }
}
