package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a tenant's fetches away from the addresses at which clouds hand out the node's identity. */
final class AddressRule {
    /** The metadata services of AWS over IPv6, of EKS Pod Identity, of Google over IPv6, of Alibaba, and of Azure's host. */
    private static final Set<InetAddress> METADATA = Stream.of(
                    "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254", "100.100.100.200", "168.63.129.16")
            .map(InetAddress::ofLiteral)
            .collect(Collectors.toUnmodifiableSet());

    private static final byte[] NAT64 = InetAddress.ofLiteral("64:ff9b::").getAddress();

    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    private AddressRule() {}

    /** The caller must connect to these very addresses: a second look-up could give others. */
    static InetAddress[] resolve(String host, Resolver resolver) throws UnknownHostException {
        InetAddress[] addresses = resolver.resolve(host);
        if (Stream.of(addresses).anyMatch(AddressRule::refuses)) {
            throw Diagnostic.error(
                            "Address not allowed",
                            host + " is a link-local or cloud metadata address, from which a Stack may not fetch.")
                    .exception();
        }
        return addresses;
    }

    static boolean refuses(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (bytes.length == 16 && carriesIpv4(bytes)) {
            return refuses(InetAddress.ofLiteral(
                    "%d.%d.%d.%d".formatted(bytes[12] & 255, bytes[13] & 255, bytes[14] & 255, bytes[15] & 255)));
        }
        return address.isLinkLocalAddress() || METADATA.contains(address);
    }

    private static boolean carriesIpv4(byte[] bytes) {
        return Arrays.equals(bytes, 0, 10, new byte[10], 0, 10) || Arrays.equals(bytes, 0, 12, NAT64, 0, 12);
    }
}
