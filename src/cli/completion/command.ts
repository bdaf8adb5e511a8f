import { Argument, Command } from 'commander';

/** kubectl runs a program of this name to complete `kubectl zonewarden`. */
export const KUBECTL_COMPLETER = 'kubectl_complete-zonewarden';

export const completion = new Command('completion')
  .description('Print the script that makes a shell complete commands and flags.')
  .addArgument(new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish', 'powershell']))
  .addHelpText('after', '\nExample:\n  source <(zonewarden completion bash)')
  .action(async (shell: string) => {
    const { printScript } = await import('./run.ts');
    printScript(shell);
  });

/** What the script calls. */
export const complete = new Command('complete').argument('[word...]').action(async (words: string[]) => {
  const { printCompletions } = await import('./run.ts');
  printCompletions(words, complete.parent?.commands.filter((one) => one !== complete) ?? []);
});
