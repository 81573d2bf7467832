ephemeral "tls_private_key" "k" { algorithm = "ED25519" }
resource "tls_cert_request" "r" {
  private_key_pem_wo = ephemeral.tls_private_key.k.private_key_pem
  private_key_pem_wo_version = 2
}
