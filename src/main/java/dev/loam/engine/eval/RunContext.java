package dev.loam.engine.eval;

import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.files.Folder;
import dev.loam.engine.process.Children;
import dev.loam.engine.value.Value;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What all phases of one run share.
 *
 * @param home what {@code pathexpand} puts for the tilde
 * @param hidesEchoes whether a hidden text that a provider copies into another attribute is hidden there too
 * @param secretKeys collects the instance keys that came from a Secret, since an address has no marks
 * @param hidden is told of each configuration before a provider gets it
 */
public record RunContext(
        BlockGraph graph,
        Folder folder,
        String workspace,
        Optional<String> home,
        ProviderSupply providers,
        Children children,
        int parallelism,
        boolean hidesEchoes,
        Set<String> secretKeys,
        Consumer<Value> hidden,
        Cancellation cancellation) {}
