package dev.loam.engine.function;

import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

final class NetworkFunctions {
    private NetworkFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("cidrhost").string("prefix").number("hostnum").text(NetworkFunctions::host),
                Builtin.named("cidrnetmask").string("prefix").text(arguments -> {
                    Network network = prefix(arguments);
                    arguments.require(network.bits() == 32, 0, "only an IPv4 network has a netmask");
                    return network.format(BigInteger.ONE.shiftLeft(32).subtract(network.size()));
                }),
                Builtin.named("cidrsubnet")
                        .string("prefix")
                        .number("newbits")
                        .number("netnum")
                        .text(NetworkFunctions::subnet),
                Builtin.named("cidrsubnets")
                        .string("prefix")
                        .rest("newbits", Type.NUMBER)
                        .returns(Shapes.STRINGS)
                        .body(NetworkFunctions::subnets),
                Builtin.named("cidrcontains")
                        .string("containing_prefix")
                        .string("contained_ip_or_prefix")
                        .returns(Type.BOOL)
                        .orNull()
                        .body(NetworkFunctions::contains));
    }

    private static Network prefix(Arguments arguments) {
        return Network.parsePrefix(arguments.string(0))
                .orElseThrow(() ->
                        arguments.reject(0, arguments.quoted(0) + " is not in CIDR notation, such as \"10.0.0.0/16\""));
    }

    private static String host(Arguments arguments) {
        Network network = prefix(arguments);
        BigInteger number = arguments.bigInteger(1);
        BigInteger offset = number.signum() < 0 ? number.add(network.size()) : number;
        if (offset.signum() < 0 || offset.compareTo(network.size()) >= 0) {
            throw arguments.reject(
                    1, "the network has no host of that number", network + " has " + network.size() + " addresses");
        }
        return network.format(network.first().add(offset));
    }

    private static int extendedLength(Network network, Arguments arguments, int index) {
        long added = arguments.integer(index);
        if (added > network.bits() - network.length() || added < -network.length()) {
            throw arguments.reject(
                    index, "the address has no room to extend the prefix by that many bits", network + " by " + added);
        }
        return network.length() + (int) added;
    }

    private static String subnet(Arguments arguments) {
        Network network = prefix(arguments);
        int length = extendedLength(network, arguments, 1);
        BigInteger number = arguments.bigInteger(2);
        int added = Math.max(0, length - network.length());
        if (number.signum() < 0 || number.bitLength() > added) {
            throw arguments.reject(
                    2, "there is no subnet of that number", number + " does not fit in " + added + " bits");
        }
        return new Network(network.first().add(number.shiftLeft(network.bits() - length)), length, network.bits())
                .toString();
    }

    private static Value subnets(Arguments arguments) {
        Network network = prefix(arguments);
        List<String> subnets = new ArrayList<>();
        BigInteger free = network.first();
        for (int index = 1; index < arguments.count(); index++) {
            long added = arguments.integer(index);
            arguments.require(added >= 1 && added <= 32, index, "it must extend the prefix by 1 to 32 bits");
            int length = extendedLength(network, arguments, index);
            int hostBits = network.bits() - length;
            BigInteger aligned = free.subtract(BigInteger.ONE)
                    .shiftRight(hostBits)
                    .add(BigInteger.ONE)
                    .shiftLeft(hostBits);
            Network subnet = new Network(aligned, length, network.bits());
            if (!network.contains(subnet)) {
                throw arguments.reject(
                        index, "there is not enough address space left", "for a /" + length + " in " + network);
            }
            subnets.add(subnet.toString());
            free = subnet.end();
        }
        return Shapes.strings(subnets);
    }

    private static Value contains(Arguments arguments) {
        Network outer = prefix(arguments).unmapped();
        Network inner = Network.parseAddress(arguments.string(1))
                .or(() -> Network.parsePrefix(arguments.string(1)))
                .map(Network::unmapped)
                .orElseThrow(() ->
                        arguments.reject(1, arguments.quoted(1) + " is neither an IP address nor in CIDR notation"));
        arguments.require(outer.bits() == inner.bits(), 1, "IPv4 and IPv6 cannot be compared");
        return Value.of(outer.contains(inner));
    }
}
