resource "local_file" "f" {
  filename = "out/f"
  content = "x"
}
locals { name = local_file.f.filename }
data "local_file" "d" {
  filename = local.name
  lifecycle {
    postcondition {
      condition = self.content == "x"
      error_message = "WRONG"
    }
  }
}
