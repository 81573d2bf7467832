variable "settings" {
  default = { sizes = [1] }
}

resource "terraform_data" "edited" {
  input = {
    lines   = "a\nb\nX\nd\ne\n"
    json    = jsonencode({ a = 1, b = [1, 2, 3, 9, 5, 6], c = { d = 1 }, e = null })
    spaced  = "{\"a\":1}"
    tojson  = "[1]"
    list    = [1, 2, 3, 9, 5, 6, 7, 8]
    map     = tomap({ a = "1", b = "3", name = "x" })
    objects = [{ a = 1, b = 2 }, { a = 2, b = 4 }]
    hidden  = sensitive("y")
    shown   = "p"
    hiding  = sensitive("q")
    retyped = ["x"]
    filled  = 1
    emptied = []
    "a b"   = null
    later   = terraform_data.created.output
  }
}

resource "terraform_data" "counted" {
  count = 1
  input = { a = [1, 2], b = sensitive(1), c = "x\ny", d = [], e = "", f = jsonencode({ a = [1] }), g = "{}" }
}

resource "terraform_data" "keyed" {
  for_each = toset(["a"])
}

resource "terraform_data" "new" {}

moved {
  from = terraform_data.old
  to   = terraform_data.new
}

import {
  to = terraform_data.imported
  id = "abc"
}

resource "terraform_data" "imported" {
  input = "now"
}

resource "terraform_data" "created" {
  input = { a = [1, random_pet.replaced.id, null], b = {}, c = jsonencode([{ a = 1 }]), d = "a\nb", e = 1e30 }
}

resource "terraform_data" "triggered" {
  lifecycle {
    create_before_destroy = true
    replace_triggered_by  = [terraform_data.edited]
  }
}

resource "random_pet" "replaced" {
  keepers = { a = "1", b = "changed", d = "4" }
}

resource "local_file" "vanishing" {
  filename = "vanishing.txt"
  content  = "a"
}

resource "tls_private_key" "key" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "blocks" {
  private_key_pem = tls_private_key.key.private_key_pem
  dns_names       = ["a", "b", "x", "d", "e"]
  uris            = ["a:0", "a:1", "a:2", "a:3"]

  subject {
    common_name  = "two"
    organization = "same"
  }
}

resource "archive_file" "sets" {
  type        = "zip"
  output_path = "sets.zip"

  dynamic "source" {
    for_each = ["a", "b", "d"]
    content {
      filename = source.value
      content  = "text"
    }
  }
}

data "cloudinit_config" "read" {
  part {
    content = terraform_data.created.id
  }

  part {
    content = sensitive("text")
  }
}

module "child" {
  source   = "./child"
  for_each = toset(["kept"])
}

output "number" {
  value = 2
}

output "unknown" {
  value = terraform_data.created.id
}

output "partly" {
  value = [1, terraform_data.created.id]
}

output "unchanged" {
  value = { a = 1 }
}

output "hidden" {
  value     = { a = 2 }
  sensitive = true
}
