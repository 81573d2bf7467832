resource "terraform_data" "a" {
  for_each = toset(["k"])
  input = "in"
  provisioner "local-exec" {
    command = "echo made $NAME ${self.output} ${each.value} >> ../order.log"
    working_dir = "m"
    environment = { NAME = each.key }
  }
  provisioner "local-exec" {
    command = "exit 3"
    on_failure = continue
  }
  provisioner "local-exec" {
    command = "echo again >> order.log"
    interpreter = ["/bin/bash", "-c"]
  }
  provisioner "local-exec" {
    when = destroy
    command = "echo gone ${each.key} ${self.input} ${path.module} >> order.log"
  }
}
resource "terraform_data" "own" {
  input = terraform_data.a["k"].id
  provisioner "local-exec" { command = "echo ${length(terraform_data.own.id)} >> order.log" }
}
module "m" {
  source = "./m"
  count = 1
  depends_on = [terraform_data.own]
}
