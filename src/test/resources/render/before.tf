variable "settings" {
  default = { sizes = [1] }
}

resource "terraform_data" "edited" {
  input = {
    lines   = "a\nb\nc\nd\ne\n"
    json    = jsonencode({ a = 1, b = [1, 2, 3, 4, 5, 6], c = { d = 1 } })
    spaced  = "{\"a\": 1}"
    tojson  = "plain"
    list    = [1, 2, 3, 4, 5, 6, 7]
    map     = tomap({ a = "1", b = "2", name = "x" })
    objects = [{ a = 1, b = 2 }, { a = 2, b = 3 }]
    hidden  = sensitive("x")
    shown   = sensitive("p")
    hiding  = "q"
    retyped = "x"
    filled  = null
    emptied = [1]
    gone    = { a = "$${b}" }
    later   = { a = 1 }
  }
}

resource "terraform_data" "counted" {
  count = 2
  input = { a = [1, 2], b = sensitive(1), c = "x\ny", d = [], e = "", f = jsonencode({ a = [1] }), g = "{}" }
}

resource "terraform_data" "keyed" {
  for_each = toset(["a", "b\"c"])
}

resource "terraform_data" "old" {}

resource "terraform_data" "dropped" {}

resource "terraform_data" "triggered" {}

resource "random_pet" "replaced" {
  keepers = { a = "1", b = "2", c = "3" }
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
  dns_names       = ["a", "b", "c", "d", "e"]
  uris            = ["a:1", "a:2", "a:3"]

  subject {
    common_name  = "one"
    organization = "same"
  }
}

resource "archive_file" "sets" {
  type        = "zip"
  output_path = "sets.zip"

  dynamic "source" {
    for_each = ["a", "b", "c"]
    content {
      filename = source.value
      content  = "text"
    }
  }
}

module "child" {
  source   = "./child"
  for_each = toset(["kept", "gone"])
}

output "number" {
  value = 1
}

output "gone" {
  value = [1]
}

output "unchanged" {
  value = { a = 1 }
}

output "hidden" {
  value     = { a = 1 }
  sensitive = true
}
