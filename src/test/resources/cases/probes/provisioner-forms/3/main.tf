resource "terraform_data" "stuck" {
  provisioner "local-exec" {
    when = destroy
    command = "false"
  }
}
removed {
  from = terraform_data.a
  lifecycle { destroy = true }
  provisioner "local-exec" {
    when = destroy
    command = "echo removed ${each.key} ${self.input} >> order.log"
  }
}
