package dev.loam.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What one piece of work took, in seconds.
 *
 * @param cpu with that of the providers
 * @param providers their part of it, where it can be told apart
 * @param servers the CPU time of moto or PostgreSQL, which is not in {@code cpu}
 */
record Cost(double wall, double cpu, double providers, double servers) {
    static Cost median(List<Cost> costs) {
        return new Cost(
                median(costs, Cost::wall),
                median(costs, Cost::cpu),
                median(costs, Cost::providers),
                median(costs, Cost::servers));
    }

    static <T> double median(List<T> samples, ToDoubleFunction<T> figure) {
        double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    static double seconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e9;
    }

    /** For work that runs programs to their end. */
    static Cost ofPrograms(Runnable work) {
        double before = Proc.self().childrenCpu();
        double wall = seconds(work);
        return new Cost(wall, Proc.self().childrenCpu() - before, 0, 0);
    }

    Cost per(int times) {
        return new Cost(wall / times, cpu / times, providers / times, servers / times);
    }
}
