package dev.loam.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.graph.Dag;
import dev.loam.engine.graph.DagBuilder;
import dev.loam.engine.plan.DestroyOrder.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The barriers give exactly the order that an edge for every pair would. */
class DestroyOrderTest {
    private static final List<ProviderBlock> PROVIDERS = Stream.of("a", "b")
            .map(alias -> new ProviderBlock(ModulePath.ROOT, ProviderSource.BUILT_IN, Optional.of(alias)))
            .toList();

    private static RuntimeException cycle(List<Set<ApplyStep>> cycles) {
        return Diagnostic.error("Cycle", cycles.toString()).exception();
    }

    @Test
    void reachesWhatANaiveBuilderReaches() {
        int acyclic = 0;
        for (int seed = 0; seed < 400; seed++) {
            List<Member> members = members(new Random(seed));
            Optional<Dag<ApplyStep>> naive = build(members, steps -> {
                naive(steps, members);
                return steps.build(DestroyOrderTest::cycle);
            });
            Optional<Dag<ApplyStep>> joined =
                    build(members, steps -> new DestroyOrder(members, false).complete(steps, DestroyOrderTest::cycle));
            assertThat(joined.map(graph -> reach(graph, members)))
                    .as("seed %d", seed)
                    .isEqualTo(naive.map(graph -> reach(graph, members)));
            acyclic += naive.isPresent() ? 1 : 0;
        }
        assertThat(acyclic).isGreaterThan(200);
    }

    @Test
    void edgesGrowWithTheSumOfTheInstances() {
        assertThat(edgesForTwoBlocksOf(400)).isLessThanOrEqualTo(4 * edgesForTwoBlocksOf(100));
    }

    @Test
    void edgesGrowWithTheLengthOfAChain() {
        assertThat(edgesForAChainOf(400)).isLessThan(5 * edgesForAChainOf(100));
    }

    private static long edgesForAChainOf(int length) {
        List<Member> members = new ArrayList<>();
        BlockSet earlier = BlockSet.EMPTY;
        for (int link = 0; link < length; link++) {
            ResourceInstance instance = instance(ModuleInstance.ROOT, link, 0);
            members.add(new Member(
                    new ApplyStep.Destroy(ObjectAddress.current(instance)),
                    instance,
                    PROVIDERS.get(link % 2),
                    earlier,
                    false));
            earlier = earlier.plus(List.of(BlockSet.Member.of(instance.block())));
        }
        return edges(members);
    }

    private static long edgesForTwoBlocksOf(int size) {
        List<Member> members = new ArrayList<>();
        for (int index = 0; index < size; index++) {
            ResourceInstance first = instance(ModuleInstance.ROOT, 0, index);
            for (ResourceInstance instance : List.of(first, instance(ModuleInstance.ROOT, 1, index))) {
                BlockSet dependencies = instance.equals(first) ? BlockSet.EMPTY : BlockSet.of(Stream.of(first.block()));
                members.add(new Member(
                        new ApplyStep.Destroy(ObjectAddress.current(instance)),
                        instance,
                        PROVIDERS.getFirst(),
                        dependencies,
                        false));
                members.add(new Member(
                        new ApplyStep.Converge(ObjectAddress.current(instance)),
                        instance,
                        PROVIDERS.getFirst(),
                        dependencies,
                        false));
            }
        }
        return edges(members);
    }

    private static long edges(List<Member> members) {
        Dag<ApplyStep> graph = build(
                        members, steps -> new DestroyOrder(members, false).complete(steps, DestroyOrderTest::cycle))
                .orElseThrow();
        return graph.vertices().stream()
                .mapToLong(step -> graph.prerequisites(step).size())
                .sum();
    }

    private static void naive(DagBuilder<ApplyStep> steps, List<Member> members) {
        for (Member dependent : members) {
            for (Member other : members) {
                ModuleInstance here = dependent.instance().module();
                ModuleInstance there = other.instance().module();
                boolean depends = dependent
                                .dependencies()
                                .blocks()
                                .anyMatch(other.instance().block()::equals)
                        && (here.equals(there) || !here.path().equals(there.path()));
                if (depends && dependent.destroys() && other.destroys()) {
                    steps.waitFor(other.step(), dependent.step());
                } else if ((depends || dependent.instance().equals(other.instance()))
                        && dependent.destroys() != other.destroys()) {
                    Member destroy = dependent.destroys() ? dependent : other;
                    Member change = dependent.destroys() ? other : dependent;
                    steps.waitFor(
                            destroy.last() ? destroy.step() : change.step(),
                            destroy.last() ? change.step() : destroy.step());
                }
            }
        }
    }

    private static List<Member> members(Random random) {
        List<Member> members = new ArrayList<>();
        List<ResourceBlock> earlier = new ArrayList<>();
        int createdFirst = random.nextInt(5);
        for (int block = 0; block < 6; block++) {
            List<ModuleInstance> modules = random.nextBoolean()
                    ? List.of(ModuleInstance.ROOT)
                    : IntStream.range(0, 2)
                            .mapToObj(key -> ModuleInstance.ROOT.child("m", new InstanceKey.Index(key)))
                            .toList();
            ProviderBlock provider = PROVIDERS.get(random.nextInt(2));
            for (ModuleInstance module : modules) {
                for (int index = 0; index < 2; index++) {
                    ResourceInstance instance = instance(module, block, index);
                    BlockSet dependencies = earlier.stream()
                            .filter(_ -> random.nextInt(3) == 0)
                            .map(dependency -> BlockSet.of(Stream.of(dependency)))
                            .reduce(BlockSet.EMPTY, BlockSet::union);
                    if (random.nextBoolean()) {
                        members.add(new Member(
                                new ApplyStep.Destroy(ObjectAddress.current(instance)),
                                instance,
                                provider,
                                dependencies,
                                block < createdFirst || random.nextInt(20) == 0));
                    }
                    if (random.nextBoolean()) {
                        members.add(new Member(
                                new ApplyStep.Converge(ObjectAddress.current(instance)),
                                instance,
                                provider,
                                dependencies,
                                false));
                    }
                }
            }
            earlier.add(instance(modules.getFirst(), block, 0).block());
        }
        return members;
    }

    private static ResourceInstance instance(ModuleInstance module, int block, int index) {
        return new ResourceInstance(
                module,
                new Resource(Resource.Mode.MANAGED, "terraform_data", "r" + block),
                new InstanceKey.Index(index));
    }

    private static Optional<Dag<ApplyStep>> build(
            List<Member> members, Function<DagBuilder<ApplyStep>, Dag<ApplyStep>> edges) {
        DagBuilder<ApplyStep> steps = new DagBuilder<>();
        members.forEach(member -> steps.add(member.step()));

        try {
            return Optional.of(edges.apply(steps));
        } catch (DiagnosticException _) {
            return Optional.empty();
        }
    }

    private static Map<ApplyStep, Set<ApplyStep>> reach(Dag<ApplyStep> graph, List<Member> members) {
        return members.stream()
                .map(Member::step)
                .collect(Collectors.toMap(
                        step -> step,
                        step -> graph.withAncestors(List.of(step)).stream()
                                .filter(reached -> !(reached instanceof ApplyStep.Barrier))
                                .collect(Collectors.toSet())));
    }
}
